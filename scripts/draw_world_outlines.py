"""Prints site_templates/parts/world_outlines.html, given the unpacked npm package world-atlas 2.

npm pack world-atlas@2 && tar xzf world-atlas-2*.tgz
python scripts/draw_world_outlines.py package > site_templates/parts/world_outlines.html
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pycountry
from numpy.typing import NDArray
from skimage.measure import approximate_polygon

WIDTH, HEIGHT = 1000, 440
CENTRAL_MERIDIAN = 11  # so that Siberia's tip and Samoa stay on the right
TOLERANCE = 0.6
MIN_EXTENT = 6  # a smaller country is drawn as a dot
DOT = "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
UNNUMBERED = {"Kosovo": "XK", "N. Cyprus": "CY", "Somaliland": "SO"}
HEADER = """{# Drawn by scripts/draw_world_outlines.py from Natural Earth (public domain),
   as packaged in world-atlas (copyright 2013-2019 Michael Bostock, ISC license). #}"""

Ring = NDArray[np.float64]


def read_rings(file: Path) -> Iterator[tuple[str, Ring]]:
    """Yields each ring of a TopoJSON file in degrees, with its country's code."""
    topology = json.loads(file.read_bytes())
    transform = topology["transform"]
    arcs = [np.cumsum(arc, axis=0) * transform["scale"] + transform["translate"] for arc in topology["arcs"]]
    for shape in topology["objects"]["countries"]["geometries"]:
        country = pycountry.countries.get(numeric=shape.get("id", ""))
        code = country.alpha_2 if country else UNNUMBERED.get(shape["properties"]["name"])
        if code and code != "AQ":
            for polygon in shape["arcs"] if shape["type"] == "MultiPolygon" else [shape["arcs"]]:
                for ring in polygon:
                    yield code, np.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in ring])


def project(ring: Ring) -> Ring:
    """Applies the Equal Earth projection (Šavrič, Patterson and Jenny, 2018)."""
    east = np.unwrap((ring[:, 0] - CENTRAL_MERIDIAN + 180) % 360 - 180, period=360)
    east -= 360 * round(east.mean() / 360)
    t = np.arcsin(np.sqrt(3) / 2 * np.sin(np.radians(ring[:, 1])))
    y = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
    x = 2 / np.sqrt(3) * np.radians(east) * np.cos(t) / y.deriv()(t)
    return np.column_stack([x + 2.72, 1.33 - y(t)]) * WIDTH / 5.44


def to_path(ring: Ring) -> str:
    points = approximate_polygon(ring, TOLERANCE).round().astype(int)
    steps = " ".join(f"{x} {y}" for x, y in np.diff(points, axis=0) if x or y).replace(" -", "-")
    return f"M{points[0, 0]} {points[0, 1]}l{steps}z" if steps else ""


def draw(package: Path) -> dict[str, str]:
    coarse, fine = defaultdict[str, list[Ring]](list), defaultdict[str, list[Ring]](list)
    for rings, scale in (coarse, "110m"), (fine, "50m"):
        for code, ring in read_rings(package / f"countries-{scale}.json"):
            rings[code].append(project(ring))
    outlines = {}
    for code in sorted(fine):
        if any(np.ptp(ring, axis=0).max() >= MIN_EXTENT for ring in coarse[code]):
            outlines[code] = "".join(map(to_path, coarse[code]))
        else:
            x, y = max(fine[code], key=len).mean(axis=0)
            outlines[code] = f"M{x:.0f} {y:.0f}{DOT}"
    return outlines


if __name__ == "__main__":
    outlines = json.dumps(draw(Path(sys.argv[1])), indent=0)
    sys.stdout.write(
        f"{HEADER}\n{{% set WIDTH, HEIGHT = {WIDTH}, {HEIGHT} %}}\n{{% set OUTLINES = {outlines} %}}\n"
    )
