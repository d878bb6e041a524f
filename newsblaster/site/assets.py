"""Builds the site's stylesheet and script, and gathers its other static files."""

import json

from newsblaster.config import Config
from newsblaster.formats.text import read_text
from newsblaster.site import paths
from newsblaster.site.template_folders import template_files
from newsblaster.site.translations import get_translator

RATIOS = range(25, 355, 5)  # width to height, in hundredths
PAPER_COLOUR = "#fbf9f4"


def build_assets(config: Config) -> dict[str, bytes]:
    """Returns the content of each static asset, by its path in the site."""
    files = template_files(config)

    def concatenate(folder: str, suffix: str) -> bytes:
        names = [name for name in files if name.startswith(folder) and name.endswith(suffix)]
        # Decoded, since a byte-order mark in the middle of a stylesheet voids the rule after it.
        return "\n".join(read_text(files[name]) for name in names).encode()

    # The Content-Security-Policy allows no style attribute, so each shape of photo has a class.
    ratio_classes = "".join(f".ratio-{ratio} {{ --ratio: {ratio / 100} }}\n" for ratio in RATIOS)
    assets = {name: file.read_bytes() for name, file in files.items() if name.startswith("assets/")}
    assets["assets/site.css"] = ratio_classes.encode() + concatenate("styles/", ".css")
    preamble = f'"use strict";\n{get_translator(config).catalog.to_script()}'
    assets["assets/site.js"] = preamble.encode() + concatenate("scripts/", ".js")
    assets[paths.SERVICE_WORKER] = b'"use strict";\n' + concatenate("offline/", ".js")
    assets.setdefault(paths.APP_MANIFEST, _app_manifest(config))
    if config.site.feedback_url:
        assets[paths.NO_SERVER] = b""
    return assets


def _app_manifest(config: Config) -> bytes:
    """Returns the web app manifest. Its addresses are relative, so it holds under any path."""
    root = paths.root_from(paths.APP_MANIFEST)
    icons = [
        {"src": root + path, "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size, path in paths.APP_ICONS.items()
        for purpose in ("any", "maskable")
    ]
    manifest = {
        "name": config.site.title,
        "lang": get_translator(config).language,
        "start_url": root + paths.FRONT,
        "scope": root,
        "display": "standalone",
        "background_color": PAPER_COLOUR,
        "theme_color": PAPER_COLOUR,
        "icons": icons,
    }
    return json.dumps(manifest).encode()
