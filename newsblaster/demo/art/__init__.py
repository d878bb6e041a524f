"""The demo's illustrations, drawn from the scenes in scenes/ and the parts in kit/."""

import random
import tomllib
from functools import cache
from pathlib import Path

from PIL import Image

from newsblaster.demo.art.canvas import Canvas
from newsblaster.demo.art.painter import Brush, Painter
from newsblaster.demo.art.shapes import Shape

HERE = Path(__file__).parent


def draw(scene: str) -> Image.Image:
    """Draws a scene, which gives the same image every time."""
    canvas = Canvas()
    palette = tomllib.loads((HERE / "palette.toml").read_text("utf-8"))
    painter = Painter(canvas, drawings("kit"), palette, random.Random(scene))
    for shape in drawings("scenes")[scene]:
        painter.paint(shape, Brush())
    return canvas.finish()


@cache
def drawings(folder: str) -> dict[str, list[Shape]]:
    """Returns each drawing's shapes, from back to front."""
    return {
        name: [Shape(**shape) for shape in shapes]
        for file in (HERE / folder).glob("*.toml")
        for name, shapes in tomllib.loads(file.read_text("utf-8")).items()
    }
