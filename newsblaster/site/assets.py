"""The templates, styles and scripts: ours, with the user's laid over them."""

from pathlib import Path

import site_templates
from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.site import paths

OURS = Path(site_templates.__file__).parent
RATIOS = range(25, 355, 5)  # width to height, in hundredths


def template_folders(config: Config) -> list[Path]:
    """The first that has a file decides."""
    if (theirs := config.templates) is None:
        return [OURS]
    if config.output.resolve().is_relative_to(theirs.resolve()):
        raise InputError(
            f"{config.path}: site.templates: {theirs} holds the site itself. Name another folder."
        )
    return [theirs, OURS]


def template_files(config: Config) -> dict[str, Path]:
    """By name. The user's additions come last, so that their styles prevail."""
    return {
        name: file
        for folder in reversed(template_folders(config))
        for file in sorted(folder.rglob("*"))
        if file.is_file() and _is_template(name := file.relative_to(folder).as_posix())
    }


def build_assets(config: Config) -> dict[str, bytes]:
    files = template_files(config)

    def joined(folder: str, suffix: str) -> bytes:
        names = [name for name in files if name.startswith(folder) and name.endswith(suffix)]
        return b"\n".join(files[name].read_bytes() for name in names)

    # The Content-Security-Policy allows no style attribute, so each shape of photo has a class.
    shapes = "".join(f".ratio-{ratio} {{ --ratio: {ratio / 100} }}\n" for ratio in RATIOS)
    found = {name: file.read_bytes() for name, file in files.items() if name.startswith("assets/")}
    found["assets/site.css"] = shapes.encode() + joined("styles/", ".css")
    found["assets/site.js"] = joined("scripts/", ".js")
    if config.site.feedback_url:
        found[paths.NO_SERVER] = b""
    return found


def _is_template(name: str) -> bool:
    """Python's own files, and editors' hidden ones, are not."""
    return not any(part.startswith((".", "__")) for part in name.split("/"))
