"""Real photographs that scikit-image ships, alone and in pairs."""

from functools import cache

from PIL import Image
from skimage import data

SOURCES = {
    "cat": data.chelsea,
    "coffee": data.coffee,
    "rocket": data.rocket,
    "astronaut": data.astronaut,
    "grass": data.grass,
    "bricks": data.brick,
}
SIDE = 224


@cache
def _scaled(name, height):
    return Image.fromarray(SOURCES[name]()).resize((SIDE, height))


def photograph(folder, *names):
    """Several are stacked from top to bottom."""
    path = folder / f"{'-'.join(names)}.png"
    picture, height = Image.new("RGB", (SIDE, SIDE)), SIDE // len(names)
    for number, name in enumerate(names):
        picture.paste(_scaled(name, height), (0, number * height))
    picture.save(path, compress_level=1)
    return path


def share(regions, word, rows=slice(None)):
    """Of the mask's rows, how much has the name."""
    return (regions.mask[rows] == regions.words.index(word)).mean()
