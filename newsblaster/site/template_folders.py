"""Finds the templates, styles and scripts. A user's file overrides the built-in one of the same name."""

from pathlib import Path

import site_templates
from newsblaster.config import Config
from newsblaster.errors import InputError

BUILT_IN_TEMPLATES = Path(site_templates.__file__).parent


def template_folders(config: Config) -> list[Path]:
    """Returns the folders to search for a template, in order of precedence."""
    if (user_folder := config.templates) is None:
        return [BUILT_IN_TEMPLATES]
    if config.output.resolve().is_relative_to(user_folder.resolve()):
        raise InputError(
            f"{config.path}: site.templates: {user_folder} holds the site itself. Name another folder."
        )
    return [user_folder, BUILT_IN_TEMPLATES]


def template_files(config: Config) -> dict[str, Path]:
    """Returns every template file by name. The user's additions come last, so their styles win."""
    return {
        name: file
        for folder in reversed(template_folders(config))
        for file in sorted(folder.rglob("*"))
        if file.is_file() and _is_template(name := file.relative_to(folder).as_posix())
    }


def _is_template(name: str) -> bool:
    """Returns False for Python's own files and for hidden files."""
    return not any(part.startswith((".", "__")) for part in name.split("/"))
