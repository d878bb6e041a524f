"""`init` writes the config for a new site."""

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import say
from newsblaster.config.loading import default_config
from newsblaster.errors import InputError


def init(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    if config_file.exists():
        raise InputError(f"{config_file} exists already, and was left as it is.")
    config_file.parent.mkdir(parents=True, exist_ok=True)
    config_file.write_text(default_config(), "utf-8")
    say(f"Wrote {config_file}. Choose your sources there, then start `newsblaster serve` beside it.")
