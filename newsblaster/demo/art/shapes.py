"""The vocabulary of the drawings. A scene is 300 units wide and 200 high, and points are x + yj."""

import cmath
import re
from functools import cached_property
from math import comb

from pydantic import BaseModel

Pair = tuple[float, float]
Quad = tuple[float, float, float, float]
CURVE_STEPS = 12
OVAL_STEPS = 48


class Shape(BaseModel, extra="forbid"):
    # What it is: one of these.
    path: str = ""  # SVG's absolute M, L, Q and C
    box: Quad | None = None  # left, top, width, height
    oval: Quad | None = None  # centre and radii
    glow: Quad | None = None  # an oval that fades outwards
    text: str = ""  # centred, `size` high
    part: str = ""  # a drawing of the kit

    # A colour is a name, with an optional opacity in percent: "ink/40".
    fill: str | list[str] = "ink"  # several colours fade from top to bottom
    line: float = 0  # draw the outline, this thick, instead of the inside
    haze: str = ""  # a colour that veils the whole part, for distance and silhouettes
    let: dict[str, str | list[str]] = {}  # names for colours and parts; a list is a choice by chance

    at: Pair = (0, 0)
    size: float = 1
    turn: float = 0  # degrees clockwise
    flip: bool = False

    # Repeats stand `step` apart. Each strays by up to `scatter`, `vary` (of its size) and `sway` (degrees).
    count: int = 1
    rows: int = 1
    step: Pair = (0, 0)
    scatter: Pair = (0, 0)
    vary: float = 0
    sway: float = 0

    @cached_property
    def outlines(self) -> list[list[complex]]:
        if self.box:
            x, y, width, height = self.box
            corners = 0, width, complex(width, height), complex(0, height), 0
            return [[complex(x, y) + corner for corner in corners]]
        if oval := self.oval or self.glow:
            x, y, across, down = oval
            circle = (cmath.rect(1, cmath.tau * n / OVAL_STEPS) for n in range(OVAL_STEPS + 1))
            return [[complex(x + across * point.real, y + down * point.imag) for point in circle]]
        return _trace(self.path)


def _trace(path: str) -> list[list[complex]]:
    outlines: list[list[complex]] = []
    for command, numbers in re.findall(r"([MLQC])([^MLQC]+)", path):
        values = [float(number) for number in numbers.split()]
        points = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=True)]
        if command == "M":
            outlines.append([])
        outlines[-1] += points if command in "ML" else _bezier([outlines[-1][-1], *points])
    return outlines


def _bezier(controls: list[complex]) -> list[complex]:
    degree = len(controls) - 1
    return [
        sum(comb(degree, k) * t**k * (1 - t) ** (degree - k) * point for k, point in enumerate(controls))
        for t in (n / CURVE_STEPS for n in range(1, CURVE_STEPS + 1))
    ]
