"""Photos that our dependencies ship and illustrations drawn in code, as each outlet runs them."""

import io
from functools import lru_cache
from importlib.resources import files

from PIL import Image, ImageOps

from newsblaster.demo import art
from newsblaster.demo.content import HERE, DemoOutlet, read_toml

PHOTOS = read_toml(HERE / "photos.toml")


def credit(picture: str) -> str:
    return str(PHOTOS[picture]["credit"]) if picture in PHOTOS else "Illustration: Newsblaster"


def rendition(picture: str, outlet: DemoOutlet) -> bytes:
    # What matters in a picture is mostly above its middle.
    image = ImageOps.fit(_original(picture), outlet.picture_size, centering=(0.5, 0.4))
    buffer = io.BytesIO()
    image.save(buffer, outlet.picture_format, quality=90, subsampling=0, method=0)
    return buffer.getvalue()


@lru_cache(maxsize=8)
def _original(picture: str) -> Image.Image:
    if picture not in PHOTOS:
        return art.draw(picture)
    with (files(PHOTOS[picture]["package"]) / PHOTOS[picture]["file"]).open("rb") as file:
        return Image.open(file).convert("RGB")
