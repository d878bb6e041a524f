import numpy as np
import pytest
from PIL import Image
from scipy.fft import dctn

from pipeline.features import regions
from pipeline.features.dct import COEFFICIENTS_PER_CHANNEL, dct_windows
from pipeline.features.segments import (
    MAX_SEGMENTS,
    adjacency_matrix,
    grid_mask,
    normalized_cuts,
    resize_to_standard,
    segment_image,
)


def to_image(pixels):
    return Image.fromarray(pixels.astype(np.uint8)).convert("RGB")


def test_segments_follow_the_edges_of_objects():
    pixels = np.full((128, 192, 3), (70, 130, 235))
    pixels[80:] = (40, 160, 50)
    pixels[30:100, 50:110] = (200, 30, 30)
    mask, objects = segment_image(to_image(pixels)), pixels[::2, ::2, 0]
    assert all(len(np.unique(objects[mask == region])) == 1 for region in range(mask.max() + 1))


def test_a_busy_image_has_few_segments_and_no_gap_in_their_numbers():
    patchwork = np.random.default_rng(0).integers(0, 256, (6, 8, 3)).repeat(30, axis=0).repeat(30, axis=1)
    assert np.unique(segment_image(resize_to_standard(to_image(patchwork)))).tolist() == list(
        range(MAX_SEGMENTS)
    )


def test_normalized_cuts_separate_two_cliques_at_their_weak_link():
    affinity = np.kron(np.eye(2), np.ones((4, 4)))
    affinity[3, 4] = affinity[4, 3] = 0.1
    assert normalized_cuts(affinity, 0.1).tolist() == [0] * 4 + [1] * 4


def test_the_grid_rotates_with_the_image():
    portrait = grid_mask(resize_to_standard(Image.new("RGB", (300, 500))))
    assert portrait[::16, ::16].tolist() == np.arange(24).reshape(6, 4).tolist()
    assert np.flatnonzero(adjacency_matrix(portrait)[5]).tolist() == [1, 4, 6, 9]


def test_describes_size_position_colour_texture_and_shape():
    pixels, mask = np.full((128, 192, 3), (255, 0, 0)), np.zeros((64, 96), np.uint8)
    pixels[:64, :96] = 255 * (np.arange(96) // 3 % 2)[:, None]
    mask[:32, :48] = 1
    rest, stripes = regions.describe_regions(to_image(pixels), mask)
    assert stripes[regions.POSITION] == pytest.approx([0.25, 0.25, 0.25, 0.5], abs=0.01)
    assert rest[regions.COLOUR][:4] == pytest.approx([1, 0, 0, 0.53], abs=0.01)
    assert stripes[regions.TEXTURE].argmax() == regions.WAVELENGTHS.index(6) * regions.ANGLES
    assert stripes[regions.SHAPE][[0, 2]] == pytest.approx([32 * 48 / 160**2, 1])
    assert rest[regions.SHAPE][2] == pytest.approx(6 / 7)


def test_dct_windows_keep_the_lowest_frequencies():
    grey = np.random.default_rng(0).integers(0, 256, (16, 24))
    windows = dct_windows(to_image(grey), step=4)
    whole = dctn(grey[4:12, 8:16] - 128.0, norm="ortho")
    assert windows.shape == (3, 5, 3 * COEFFICIENTS_PER_CHANNEL)
    assert windows[1, 2, :3] == pytest.approx([whole[0, 0], whole[0, 1], whole[1, 0]], rel=0.02)
    assert np.abs(windows[..., COEFFICIENTS_PER_CHANNEL:]).max() < 0.01
