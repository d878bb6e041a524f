"""`serve` runs the web server and the schedule."""

from newsblaster.cli.options import DEFAULT_CONFIG, DEFAULT_PORT, ConfigFile, Port
from newsblaster.cli.terminal import say
from newsblaster.config import Config, load_config
from newsblaster.schedule import run_schedule
from newsblaster.server import listening


def serve(port: Port = DEFAULT_PORT, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    serve_site(load_config(config_file), port)


def serve_site(config: Config, port: int) -> None:
    with listening(config, port, say) as server:
        say(f"Serving {config.site.title} at {server.url} until Ctrl-C.")
        say(server.sign_in_message)
        with run_schedule(config, say):
            server.run()
