"""Reads a config, and says in the user's terms what is wrong with one."""

import tomllib
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError

from newsblaster.config.messages import SOURCE_EXAMPLE, explain_syntax_error, explain_wrong_value
from newsblaster.config.schema import TABLES_BY_KEY, Config
from newsblaster.errors import InputError
from newsblaster.formats.text import read_text


def load_config(path: Path, *, needs_sources: bool = True) -> Config:
    if not path.is_file():
        raise InputError(
            f"There is no config at {path}. Write one with `newsblaster init`, or name one with --config."
        )
    return parse_config(read_text(path), path, needs_sources=needs_sources)


def parse_config(text: str, path: Path, *, needs_sources: bool = True) -> Config:
    """Only a command that adds sources may take a config without any."""
    context = {"path": path.absolute(), "tables_by_key": TABLES_BY_KEY}
    try:
        config = Config.model_validate(tomllib.loads(text), context=context)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {explain_syntax_error(error, text)}") from None
    except ValidationError as error:
        problems = map(explain_wrong_value, error.errors())
        raise InputError("\n".join(f"{path}: {problem}" for problem in problems)) from None
    if needs_sources and not config.sources:
        raise InputError(
            f"{path} has no sources. Add some with `newsblaster sources add URL` or "
            f"`newsblaster sources import FILE`, or write blocks like this:\n{SOURCE_EXAMPLE}"
        )
    return config


def default_config() -> str:
    """Returns the default config.toml, which a wheel has in the package, and a checkout beside it."""
    package = Path(str(files("newsblaster")))
    copy = package / "config.toml"
    return (copy if copy.exists() else package.parent / copy.name).read_text("utf-8")
