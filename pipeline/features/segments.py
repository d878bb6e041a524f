"""Divides an image into regions: by normalized cuts, or into the blocks of a grid."""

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
MAX_CUT_COST = 0.18
MIN_AFFINITY = 0.01
MAX_SEGMENTS = 10


def resize_to_standard(image: Image.Image) -> Image.Image:
    """Resizes to the size that features are measured at, portrait or landscape. Masks are half as wide."""
    size = (12 * BLOCK, 8 * BLOCK)
    return image.resize(size if image.width >= image.height else size[::-1], Image.Resampling.BICUBIC)


def grid_mask(image: Image.Image) -> Mask:
    rows, columns = np.indices((image.height // 2, image.width // 2)) // BLOCK
    return np.asarray(rows * (columns.max() + 1) + columns, np.uint8)


def segment_image(image: Image.Image) -> Mask:
    """Segments by normalized cuts (Shi and Malik, 2000) of a graph of superpixels."""
    lab = rgb2lab(np.asarray(image.reduce(2), np.float32) / 255)
    superpixels = slic(
        lab,
        SUPERPIXELS,
        compactness=0.15,
        max_num_iter=4,
        convert2lab=False,
        min_size_factor=0.25,
        start_label=0,
    )
    colours = region_means(superpixels, lab)
    distances = np.linalg.norm(colours[:, None] - colours, axis=2)
    neighbours = adjacency_matrix(superpixels)
    groups = normalized_cuts(neighbours * np.exp(-((distances / COLOUR_SPREAD) ** 2)), MAX_CUT_COST)
    return np.asarray(
        _merge_smallest(groups, np.bincount(superpixels.ravel()), distances, neighbours)[superpixels],
        np.uint8,
    )


def normalized_cuts(affinity: NDArray[Any], max_cost: float) -> NDArray[np.intp]:
    """Returns each node's group, after every cut that costs less than `max_cost`. Affinities are 0 to 1."""
    linked = affinity > MIN_AFFINITY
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
            groups[nodes] = nodes[cut_normalized(np.arange(len(nodes)), graph, max_cost, num_cuts=4, rng=0)]
    return np.unique(groups, return_inverse=True)[1]


def adjacency_matrix(mask: NDArray[Any]) -> NDArray[np.bool_]:
    """Returns whether each pair of regions shares an edge."""
    adjacent = np.zeros((int(mask.max()) + 1,) * 2, bool)
    adjacent[mask[1:], mask[:-1]] = adjacent[mask[:, 1:], mask[:, :-1]] = True
    np.fill_diagonal(adjacent, False)
    return adjacent | adjacent.T


def region_means(mask: NDArray[Any], planes: NDArray[Any]) -> NDArray[np.float32]:
    """Returns a row for each region, with the mean of each plane over its pixels."""
    members = (mask.ravel() == np.arange(int(mask.max()) + 1)[:, None]).astype(np.float32)
    return np.asarray(members @ planes.reshape(mask.size, -1) / members.sum(axis=1)[:, None], np.float32)


def _merge_smallest(
    groups: NDArray[np.intp], sizes: NDArray[np.intp], distances: NDArray[Any], neighbours: NDArray[np.bool_]
) -> NDArray[np.intp]:
    # The papers drop small regions. Here each joins its most similar neighbour, so no pixel is left out.
    while groups.max() >= MAX_SEGMENTS:
        smallest = groups == np.bincount(groups, sizes).argmin()
        to_neighbours = np.where(neighbours[smallest] & ~smallest, distances[smallest], np.inf)
        joined = np.where(smallest, groups[to_neighbours.min(axis=0).argmin()], groups)
        groups = np.unique(joined, return_inverse=True)[1]
    return groups
