"""`init` writes the config for a new site."""

import re
from typing import Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import say
from newsblaster.config.loading import default_config
from newsblaster.config.locales import require_country, require_language
from newsblaster.errors import InputError

DEFAULT_SOURCES_START = "\n# ---- "  # the heading of their first section


def init(
    country: Annotated[
        str | None, typer.Option(metavar="CODE", help="The home section's country, such as AT or Austria.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The site's language, such as de or German.")
    ] = None,
    no_sources: Annotated[
        bool, typer.Option("--no-sources", help="Leave out the default sources, to add only your own.")
    ] = False,
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    if config_file.exists():
        raise InputError(f"{config_file} exists already, and was left as it is.")
    text = default_config().partition(DEFAULT_SOURCES_START)[0] if no_sources else default_config()
    for key, typed, require in (
        ("country", country, require_country),
        ("language", language, require_language),
    ):
        if typed is not None:
            try:
                text = re.sub(rf'(?m)^# {key} = "\w+"', f'{key} = "{require(typed)}"  ', text)
            except ValueError as error:
                raise InputError(f"--{key}: {error}") from None
    config_file.parent.mkdir(parents=True, exist_ok=True)
    config_file.write_text(text, "utf-8")
    step = "Add sources with `newsblaster sources add URL`" if no_sources else "Choose your sources there"
    say(f"Wrote {config_file}. {step}, then start `newsblaster serve` beside it.")
