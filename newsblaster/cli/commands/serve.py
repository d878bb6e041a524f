"""`serve` runs the web server and the schedule."""

from newsblaster.cli.options import DEFAULT_CONFIG, DEFAULT_HOST, DEFAULT_PORT, ConfigFile, Host, Port
from newsblaster.cli.terminal import say
from newsblaster.config import Config, load_config
from newsblaster.schedule import run_schedule
from newsblaster.server import listening


def serve(
    host: Host = DEFAULT_HOST, port: Port = DEFAULT_PORT, config_file: ConfigFile = DEFAULT_CONFIG
) -> None:
    serve_site(load_config(config_file), host, port)


def serve_site(config: Config, host: str, port: int) -> None:
    with listening(config, host, port, say) as server:
        say(f"Serving {config.site.title} at {server.url} until Ctrl-C.")
        say("\n".join(server.messages))
        with run_schedule(config, say):
            server.http.run()
