"""Photos that our dependencies ship and illustrations drawn in code, as each outlet runs them."""

import io
from functools import lru_cache
from importlib.resources import files

from PIL import Image, ImageOps

from newsblaster.demo import art
from newsblaster.demo.content import HERE, DemoOutlet, read_toml

PHOTOS = read_toml(HERE / "photos.toml")


def credit(name: str) -> str:
    return str(PHOTOS[name]["credit"]) if name in PHOTOS else "Illustration: Newsblaster"


def rendition(name: str, outlet: DemoOutlet) -> bytes:
    # What matters in a photo is mostly above its middle.
    image = ImageOps.fit(_original(name), outlet.image_size, centering=(0.5, 0.4))
    buffer = io.BytesIO()
    image.save(buffer, outlet.image_format, quality=90, subsampling=0, method=0)
    return buffer.getvalue()


@lru_cache(maxsize=8)
def _original(name: str) -> Image.Image:
    if name not in PHOTOS:
        return art.draw(name)
    with (files(PHOTOS[name]["package"]) / PHOTOS[name]["file"]).open("rb") as file:
        return Image.open(file).convert("RGB")
