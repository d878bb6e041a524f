"""Pillow's drawing with smooth edges, gradients and glows."""

import numpy as np
from PIL import Image, ImageChops, ImageDraw

Colour = tuple[int, ...]  # red, green, blue, opacity
UNIT = 8  # pixels, before the image is halved to smooth its edges
GLOW = Image.radial_gradient("L").point(lambda distance: 255 * max(0, 1 - distance / 180) ** 2)


class Canvas:
    def __init__(self) -> None:
        self._image = Image.new("RGB", (300 * UNIT, 200 * UNIT))
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def fill(self, outline: list[complex], colour: Colour) -> None:
        self._draw.polygon(_pixels(outline), colour)

    def stroke(self, outline: list[complex], colour: Colour, width: float) -> None:
        points, thickness = _pixels(outline), max(1, round(width * UNIT))
        self._draw.line(points, colour, thickness)
        if colour[3] == 255:  # round joints would show through each other
            for point in points:
                self._draw.circle(point, (thickness - 1) / 2, colour)

    def fade(self, outline: list[complex], colours: list[Colour]) -> None:
        corner, size = _bounds(outline)
        steps = np.linspace(0, len(colours) - 1, size[1])
        ramp = [np.interp(steps, range(len(colours)), channel) for channel in zip(*colours, strict=True)]
        column = Image.fromarray(np.rint(ramp).astype(np.uint8).T[:, None])
        layer = column.resize(size, Image.Resampling.NEAREST)
        inside = Image.new("L", size)
        ImageDraw.Draw(inside).polygon([(x - corner[0], y - corner[1]) for x, y in _pixels(outline)], 255)
        self._image.paste(layer, corner, ImageChops.darker(inside, layer.getchannel("A")))

    def glow(self, outline: list[complex], colour: Colour) -> None:
        corner, size = _bounds(outline)
        strength = GLOW.point(lambda level: level * colour[3] / 255).resize(size, Image.Resampling.BILINEAR)
        self._image.paste(colour[:3], corner, strength)

    def write(self, text: str, centre: complex, colour: Colour, height: float) -> None:
        size = height * UNIT
        self._draw.text(
            _pixels([centre])[0], text, colour, anchor="mm", font_size=size, stroke_width=size / 36
        )

    def finish(self) -> Image.Image:
        return self._image.reduce(2)


def _pixels(outline: list[complex]) -> list[tuple[int, int]]:
    return [(round(point.real * UNIT), round(point.imag * UNIT)) for point in outline]


def _bounds(outline: list[complex]) -> tuple[tuple[int, int], tuple[int, int]]:
    xs, ys = zip(*_pixels(outline), strict=True)
    return (min(xs), min(ys)), (max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
