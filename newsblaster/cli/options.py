"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_CONFIG = Path("config.toml")
DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000

ConfigFile = Annotated[Path, typer.Option("--config", metavar="FILE", help="The site's config.")]
OptionalConfigFile = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Use this config's models and categories.")
]
Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="The address or name to listen on; 0.0.0.0 for every network.")
]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 for any free one.")]
InputFile = Annotated[
    Path, typer.Argument(metavar="INPUT", help="JSON Lines or CSV, or - for standard input.")
]
TaskName = Annotated[
    str, typer.Option(metavar="T", help="section, setting, event, disaster, politics, or your own.")
]
Options = Annotated[
    list[str] | None, typer.Option(metavar="NAME=VALUE", help="An option of the method; repeat it for more.")
]
Features = Annotated[
    str | None,
    typer.Option(metavar="F", help="For a classic annotator: classic, its paper's own, or siglip."),
]
