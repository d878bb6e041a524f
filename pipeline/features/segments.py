"""Divides a picture into regions: by normalized cuts, or into the blocks of a grid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.sparse.csgraph import connected_components
from skimage.color import rgb2lab
from skimage.graph import RAG, cut_normalized
from skimage.segmentation import slic

Mask = NDArray[np.uint8]  # each pixel's region, numbered from 0 with no gap

BLOCK = 16  # pixels of a mask, which is six blocks by four
SUPERPIXELS = 40  # cuts cost far more than anything else here, and grow with this
COLOUR_SPREAD = 14.0  # in L*a*b* units
DEAREST_CUT = 0.18
WEAKEST_LINK = 0.01
MOST_SEGMENTS = 10


def standard(picture: Image.Image) -> Image.Image:
    """At the one size that features are measured at, upright or lying. Masks have half its width."""
    size = (12 * BLOCK, 8 * BLOCK)
    return picture.resize(size if picture.width >= picture.height else size[::-1], Image.Resampling.BICUBIC)


def grid(picture: Image.Image) -> Mask:
    rows, columns = np.indices((picture.height // 2, picture.width // 2)) // BLOCK
    return np.asarray(rows * (columns.max() + 1) + columns, np.uint8)


def segments(picture: Image.Image) -> Mask:
    """Normalized cuts (Shi and Malik, 2000) of a graph of superpixels."""
    lab = rgb2lab(np.asarray(picture.reduce(2), np.float32) / 255)
    pieces = slic(
        lab,
        SUPERPIXELS,
        compactness=0.15,
        max_num_iter=4,
        convert2lab=False,
        min_size_factor=0.25,
        start_label=0,
    )
    colours = region_means(pieces, lab)
    gaps = np.linalg.norm(colours[:, None] - colours, axis=2)
    neighbours = touching(pieces)
    groups = normalized_cuts(neighbours * np.exp(-((gaps / COLOUR_SPREAD) ** 2)), DEAREST_CUT)
    return np.asarray(_fewer(groups, np.bincount(pieces.ravel()), gaps, neighbours)[pieces], np.uint8)


def normalized_cuts(affinity: NDArray[Any], dearest: float) -> NDArray[np.intp]:
    """Each node's group, after every cut that costs less than `dearest`. Affinities run from 0 to 1."""
    linked = affinity > WEAKEST_LINK
    # Parts with no link between them are taken singly, since the eigensolver cannot tell them apart.
    count, parts = connected_components(linked, directed=False)
    groups = np.zeros(len(affinity), np.intp)
    for part in range(count):
        nodes = np.flatnonzero(parts == part)
        groups[nodes] = nodes[0]
        if len(nodes) > 3:
            graph = RAG()
            graph.add_nodes_from((n, {"labels": [n]}) for n in range(len(nodes)))
            weights = np.triu((affinity * linked)[np.ix_(nodes, nodes)], 1)
            graph.add_weighted_edges_from((a, b, weights[a, b]) for a, b in np.argwhere(weights).tolist())
            groups[nodes] = nodes[cut_normalized(np.arange(len(nodes)), graph, dearest, num_cuts=4, rng=0)]
    return np.unique(groups, return_inverse=True)[1]


def touching(mask: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each two regions share an edge."""
    found = np.zeros((int(mask.max()) + 1,) * 2, bool)
    found[mask[1:], mask[:-1]] = found[mask[:, 1:], mask[:, :-1]] = True
    np.fill_diagonal(found, False)
    return found | found.T


def region_means(mask: NDArray[Any], planes: NDArray[Any]) -> NDArray[np.float32]:
    """A row for each region: the mean of each plane over its pixels."""
    members = (mask.ravel() == np.arange(int(mask.max()) + 1)[:, None]).astype(np.float32)
    return np.asarray(members @ planes.reshape(mask.size, -1) / members.sum(axis=1)[:, None], np.float32)


def _fewer(
    groups: NDArray[np.intp], sizes: NDArray[np.intp], gaps: NDArray[Any], neighbours: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """The papers drop small regions. Here each joins its likest neighbour, so that every pixel is named."""
    while groups.max() >= MOST_SEGMENTS:
        smallest = groups == np.bincount(groups, sizes).argmin()
        across = np.where(neighbours[smallest] & ~smallest, gaps[smallest], np.inf)
        joined = np.where(smallest, groups[across.min(axis=0).argmin()], groups)
        groups = np.unique(joined, return_inverse=True)[1]
    return groups
