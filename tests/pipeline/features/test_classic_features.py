"""N-grams, colour histograms, SIFT-VLAD and feature selection."""

import os
from collections import Counter

import numpy as np
import pytest
from PIL import Image
from scipy.sparse import csr_array

from pipeline.features.colours import colour_bins, colour_histograms
from pipeline.features.extraction import extract_features
from pipeline.features.ngrams import CommonNgrams
from pipeline.features.selection import select_features
from pipeline.features.sift import rgb_sift
from pipeline.features.vlad import SiftVlad, residuals


def save_image(path, pixels):
    Image.fromarray(np.uint8(pixels)).save(path)
    return path


def test_the_624_commonest_ngrams_are_kept():
    text = " ".join(f"w{n}" for n in range(700))
    ngrams = CommonNgrams().fit([text, "The price of oil rose.", "Prices for oil rose."])
    assert Counter(len(ngram.split()) for ngram in ngrams.columns) == {1: 500, 2: 100, 3: 20, 4: 4}
    assert ngrams.transform(["the price of oil, the price of oil"])[0, ngrams.columns["price oil"]] == 2


def test_colours_fill_exactly_166_bins():
    cube = np.uint8(np.mgrid[0:256:5, 0:256:5, 0:256:5].reshape(3, 1, -1).T)
    assert np.unique(colour_bins(Image.fromarray(cube))).tolist() == list(range(166))


def test_a_histogram_holds_shares_of_the_whole_or_of_each_region(tmp_path):
    pixels = np.full((128, 128, 3), 255)
    pixels[:32] = 255, 0, 0
    path, red, white = save_image(tmp_path / "flag.png", pixels), 8, 165
    assert colour_histograms([path])[0, [red, white]].tolist() == [0.25, 0.75]
    assert colour_histograms([path], 8).reshape(64, 166)[:, red].tolist() == [1] * 16 + [0] * 48


def test_a_missing_or_damaged_image_is_skipped(tmp_path, caplog):
    (tmp_path / "damaged.jpg").write_bytes(b"\xff\xd8\xff")
    assert not colour_histograms([None, tmp_path / "damaged.jpg", tmp_path / "missing.jpg"]).any()
    assert "damaged.jpg is not a readable image" in caplog.text


def test_an_image_is_read_once_until_it_changes(tmp_path):
    path = save_image(tmp_path / "a.png", np.zeros((8, 8, 3)))
    [first] = extract_features(colour_bins, [path])
    assert extract_features(colour_bins, [path])[0] is first
    os.utime(save_image(path, np.full((8, 8, 3), 255)), (1, 1))
    assert (extract_features(colour_bins, [path])[0] != first).all()


def test_sift_encodes_each_channels_direction_but_not_its_contrast():
    y, x = np.mgrid[:64, :64]
    faint, strong = (rgb_sift(Image.fromarray(np.uint8(np.dstack([x * n, y * n, 0 * x])))) for n in (2, 4))
    red, green, blue = faint.reshape(-1, 3, 16, 8).sum(axis=(0, 2))
    assert (green.argmax() - red.argmax()) % 8 == 2  # a quarter turn
    assert not blue.any()
    assert np.abs(faint.astype(int) - strong).max() <= 1


def test_vlad_sums_the_differences_from_the_nearest_word():
    words, descriptors = np.float32([[0, 0], [10, 10]]), np.float32([[1, 0], [1, 2], [9, 10]])
    assert residuals(descriptors, words).tolist() == [[2, 2], [-1, 0]]


@pytest.mark.filterwarnings("error")
def test_vlad_has_4000_features_even_from_one_blank_image(tmp_path):
    blank = save_image(tmp_path / "blank.png", np.zeros((1, 1, 3)))
    noise = save_image(tmp_path / "noise.png", np.random.default_rng(0).integers(0, 256, (40, 90, 3)))
    rows = SiftVlad().fit([blank]).transform([noise, None])
    assert rows.shape == (2, 4000)
    assert np.linalg.norm(rows, axis=1) == pytest.approx([1, 0])


def test_selection_drops_copies_and_noise_but_keeps_a_rare_predictive_feature():
    random = np.random.default_rng(0)
    labels = np.repeat(["a", "b", "c", "d"], 100)
    first, second = np.isin(labels, ["a", "b"]), np.isin(labels, ["a", "c"]) + random.normal(5, 0.1, 400)
    rare = np.arange(400) >= 385
    features = np.column_stack([random.normal(size=400), first, first, second, np.ones(400), rare])
    assert select_features(csr_array(features), labels).tolist() == [1, 3, 5]
