"""Reads a config, and says in the user's terms what is wrong with one."""

import tomllib
from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from newsblaster.config.schema import Config
from newsblaster.errors import InputError
from newsblaster.formats.text import read_text

SOURCE_EXAMPLE = '[[sources]]\nname = "Example"\nurl = "https://example.com/feed"'
ERROR_MESSAGES = {
    "missing": "is missing.",
    "model_type": "must be a table, with its name in [brackets] on a line above its keys.",
    "dict_type": "must be a table, with its name in [brackets] on a line above its keys.",
    "string_type": "must be text in quotes.",
    "string_too_short": "must not be empty.",
    "string_pattern_mismatch": "may hold only plain ASCII characters.",
}


def load_config(path: Path) -> Config:
    if not path.is_file():
        raise InputError(
            f"There is no config at {path}. Write one with `newsblaster init`, or name one with --config."
        )
    return parse_config(read_text(path), path)


def parse_config(text: str, path: Path) -> Config:
    try:
        return Config.model_validate(tomllib.loads(text), context={"path": path.absolute()})
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f'{path} is not valid TOML: {error}. Text goes in straight quotes: key = "text".'
        ) from None
    except ValidationError as error:
        problems = [
            problem for problem in error.errors() if problem["type"] != "too_short" or not problem["input"]
        ]
        raise InputError("\n".join(f"{path}: {_explain(problem)}" for problem in problems)) from None


def default_config() -> str:
    """Returns the default config.toml, which a wheel has in the package, and a checkout beside it."""
    package = Path(str(files("newsblaster")))
    copy = package / "config.toml"
    return (copy if copy.exists() else package.parent / copy.name).read_text("utf-8")


def _explain(problem: ErrorDetails) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]).lstrip(
        "."
    )
    if key == "sources":
        return f"sources must be one or more blocks like this:\n{SOURCE_EXAMPLE}"
    if problem["type"] == "value_error":
        return f"{key}: {problem['ctx']['error']}".removeprefix(": ").strip()
    if problem["type"] in ERROR_MESSAGES:
        return f"{key} {ERROR_MESSAGES[problem['type']]}"
    wanted = problem["msg"].removeprefix("Input should").partition(",")[0]
    may_be_secret = key.startswith(("notify", "server"))
    return f"{key} must{wanted}." if may_be_secret else f"{key} must{wanted}, not {problem['input']!r}."
