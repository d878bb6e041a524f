"""Commands for a first look, and for a new site."""

from pathlib import Path
from typing import Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, DEFAULT_PORT, ConfigFile, Port
from newsblaster.cli.runs import run_and_report, serve_site
from newsblaster.cli.terminal import say
from newsblaster.errors import InputError

app = typer.Typer()
DEMO_FOLDER = Path("newsblaster-demo")


@app.command()
def demo(
    serve: Annotated[bool, typer.Option(help="Serve the site once it is built.")] = True,
    port: Port = DEFAULT_PORT,
) -> None:
    """Build and serve a site of fictional news. It lives in ./newsblaster-demo."""
    from newsblaster.demo.site import demo_site

    with demo_site(DEMO_FOLDER) as site:
        for day, now in site.days():
            say(f"Day {day} of the fictional news")
            run_and_report(site.config, "run", now)
            say()
        if serve:
            serve_site(site.config, port)


@app.command()
def init(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Write a commented config with the default sources."""
    from newsblaster.config.loading import default_config

    if config.exists():
        raise InputError(f"{config} exists already, and was left as it is.")
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(default_config(), "utf-8")
    say(f"Wrote {config}. Choose your sources there, then start `newsblaster serve` beside it.")
