"""Finds the templates, styles and scripts. A user's file overrides the built-in one of the same name."""

from pathlib import Path

import site_templates
from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.site import paths

BUILT_IN_TEMPLATES = Path(site_templates.__file__).parent
RATIOS = range(25, 355, 5)  # width to height, in hundredths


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


def build_assets(config: Config) -> dict[str, bytes]:
    """Returns the content of each static asset, by its path in the site."""
    files = template_files(config)

    def concatenate(folder: str, suffix: str) -> bytes:
        names = [name for name in files if name.startswith(folder) and name.endswith(suffix)]
        return b"\n".join(files[name].read_bytes() for name in names)

    # The Content-Security-Policy allows no style attribute, so each shape of photo has a class.
    ratio_classes = "".join(f".ratio-{ratio} {{ --ratio: {ratio / 100} }}\n" for ratio in RATIOS)
    assets = {name: file.read_bytes() for name, file in files.items() if name.startswith("assets/")}
    assets["assets/site.css"] = ratio_classes.encode() + concatenate("styles/", ".css")
    assets["assets/site.js"] = concatenate("scripts/", ".js")
    if config.site.feedback_url:
        assets[paths.NO_SERVER] = b""
    return assets


def _is_template(name: str) -> bool:
    """Returns False for Python's own files and for hidden files."""
    return not any(part.startswith((".", "__")) for part in name.split("/"))
