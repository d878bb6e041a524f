"""`demo` builds and serves a site of fictional news."""

from pathlib import Path
from typing import Annotated

import typer

from newsblaster.cli.commands.run import run_and_report
from newsblaster.cli.commands.serve import serve_site
from newsblaster.cli.options import DEFAULT_HOST, DEFAULT_PORT, Host, Port
from newsblaster.cli.terminal import say
from newsblaster.demo.site import demo_site

DEMO_FOLDER = Path("newsblaster-demo")


def demo(
    serve: Annotated[bool, typer.Option(help="Serve the site once it is built.")] = True,
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
) -> None:
    with demo_site(DEMO_FOLDER) as site:
        for day, now in site.days():
            say(f"Day {day} of the fictional news")
            run_and_report(site.config, "run", now)
            say()
        if serve:
            serve_site(site.config, host, port)
