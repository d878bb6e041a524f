"""Builds the site's stylesheet and script, and gathers its other static files."""

from newsblaster.config import Config
from newsblaster.site import paths
from newsblaster.site.template_folders import template_files
from newsblaster.site.translations import get_translator

RATIOS = range(25, 355, 5)  # width to height, in hundredths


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
    preamble = f'"use strict";\n{get_translator(config).catalog.to_script()}'
    assets["assets/site.js"] = preamble.encode() + concatenate("scripts/", ".js")
    if config.site.feedback_url:
        assets[paths.NO_SERVER] = b""
    return assets
