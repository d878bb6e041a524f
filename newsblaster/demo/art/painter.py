"""Places, repeats and colours the shapes of a scene."""

import cmath
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from newsblaster.demo.art.canvas import Canvas, Colour
from newsblaster.demo.art.shapes import Shape


@dataclass(frozen=True)
class Brush:
    """What a shape inherits from the parts around it."""

    origin: complex = 0
    scale: complex = 1  # its angle turns
    mirrored: bool = False
    names: dict[str, str] = field(default_factory=dict)
    hazes: tuple[str, ...] = ()

    def place(self, point: complex) -> complex:
        return self.origin + self.scale * (-point.conjugate() if self.mirrored else point)

    def resolve(self, name: str) -> str:
        while name in self.names:
            name = self.names[name]
        return name


@dataclass
class Painter:
    canvas: Canvas
    kit: dict[str, list[Shape]]
    palette: dict[str, str]
    dice: random.Random

    def paint(self, shape: Shape, outer: Brush) -> None:
        for brush in self._repeats(shape, outer):
            if shape.part:
                for piece in self.kit[brush.resolve(shape.part)]:
                    self.paint(piece, brush)
            else:
                self._mark(shape, brush)

    def _repeats(self, shape: Shape, outer: Brush) -> Iterator[Brush]:
        (x, y), (across, down) = shape.at, shape.step
        places = [
            complex(
                x + column * across + self._stray(shape.scatter[0]),
                y + row * down + self._stray(shape.scatter[1]),
            )
            for row in range(shape.rows)
            for column in range(shape.count)
        ]
        for place in sorted(places, key=lambda point: point.imag):  # what stands lower is nearer
            turn = math.radians(shape.turn + self._stray(shape.sway)) * (-1 if outer.mirrored else 1)
            names = {k: v if isinstance(v, str) else self.dice.choice(v) for k, v in shape.let.items()}
            yield Brush(
                origin=outer.place(place),
                scale=outer.scale * cmath.rect(shape.size * (1 + self._stray(shape.vary)), turn),
                mirrored=outer.mirrored != shape.flip,
                names=names | outer.names,  # a part's own names are only defaults
                hazes=(shape.haze, *outer.hazes) if shape.haze else outer.hazes,
            )

    def _stray(self, limit: float) -> float:
        return self.dice.uniform(-limit, limit) if limit else 0

    def _mark(self, shape: Shape, brush: Brush) -> None:
        fills = [shape.fill] if isinstance(shape.fill, str) else shape.fill
        colours = [self._veiled(fill, brush) for fill in fills]
        if shape.text:
            self.canvas.write(shape.text, brush.origin, colours[0], abs(brush.scale))
        for outline in shape.outlines:
            points = [brush.place(point) for point in outline]
            if shape.glow:
                self.canvas.glow(points, self._colour(fills[0], brush))  # light shines through haze
            elif shape.line:
                self.canvas.stroke(points, colours[0], shape.line * abs(brush.scale))
            elif len(colours) > 1:
                self.canvas.fade(points, colours)
            else:
                self.canvas.fill(points, colours[0])

    def _veiled(self, fill: str, brush: Brush) -> Colour:
        *rgb, opacity = self._colour(fill, brush)
        for haze in brush.hazes:
            *veil, density = self._colour(haze, brush)
            rgb = [ours + (theirs - ours) * density // 255 for ours, theirs in zip(rgb, veil, strict=True)]
        return *rgb, opacity

    def _colour(self, fill: str, brush: Brush) -> Colour:
        name, _, percent = fill.partition("/")
        return *bytes.fromhex(self.palette[brush.resolve(name)]), int(percent or 100) * 255 // 100
