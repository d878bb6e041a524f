import numpy as np
import pytest

from pipeline.encoders import Encoders, unit
from pipeline.errors import UnusableInputError
from pipeline.retrieval import PhotoIndex, Query, describe
from pipeline.retrieval.queries import MOST_PARTS
from tests.photographs import photograph

NAMES = ["cat", "coffee", "rocket", "astronaut"]
CAPTION = "Mayor Okafor resigns over the budget"


@pytest.fixture(scope="module")
def pixels(encoders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return encoders.photos([photograph(folder, name) for name in NAMES])


@pytest.fixture(scope="module")
def index(encoders, pixels):
    captioned = PhotoIndex.of(encoders, NAMES[3:], pixels[3:], encoders.texts([CAPTION]))
    return PhotoIndex.of(encoders, NAMES[:3], pixels[:3]).joined(captioned)


def matches(index, query, **options):
    return [hit.id for hit in index.rank(query, **options) if hit.match]


def test_pixels_and_captions_both_find_photos(encoders, index):
    assert matches(index, describe("a cup of espresso", encoders)) == ["coffee"]
    assert matches(index, describe(CAPTION, encoders)) == ["astronaut"]
    assert matches(index, describe(CAPTION, encoders, words=False)) == []
    assert matches(index, describe("a cup of espresso", encoders), among=["cat", "gone"]) == []


def test_a_passage_of_any_length_takes_bounded_work(encoders, index, monkeypatch):
    asked, prompts = [], encoders.prompts
    monkeypatch.setattr(encoders, "prompts", lambda parts: prompts(asked.extend(parts) or parts))
    passage = "A rocket stands on its launch pad. " + "The launch was put off again. " * 100_000
    assert index.rank(describe(passage, encoders, words=False))[0].id == "rocket"
    assert len(asked) <= MOST_PARTS + 2
    with pytest.raises(UnusableInputError, match="no words"):
        describe(" ?! ", encoders)


def test_ranking_in_bytes_agrees_with_floats(encoders):
    vectors = unit(np.random.default_rng(0).normal(0.3, 1, (2000, 768)).astype(np.float32))
    index = PhotoIndex.of(encoders, list(map(str, range(2000))), vectors)
    exact = vectors @ vectors[7]
    hits = index.rank(Query(vectors[7]), 20)
    assert hits[0].id == "7"
    assert [hit.score for hit in hits] == pytest.approx(np.sort(exact)[::-1][:20], abs=0.002)
    odd = index.rank(Query(vectors[7]), 5, among=index.ids[1::2])
    assert [hit.score for hit in odd] == pytest.approx(np.sort(exact[1::2])[::-1][:5], abs=0.002)


def test_photos_are_replaced_and_dropped(encoders, index, pixels):
    changed = index.joined(PhotoIndex.of(encoders, ["rocket"], pixels[:1]))
    assert len(changed) == len(index)
    assert set(matches(changed, Query(pixels[0]))) == {"cat", "rocket"}
    assert matches(changed.only(["rocket", "gone"]), Query(pixels[0])) == ["rocket"]
    assert index.only([]).rank(describe("a cat", encoders)) == []


def test_a_saved_index_is_used_only_if_whole_and_of_the_same_models(encoders, index, tmp_path):
    path, query = tmp_path / "index", describe(CAPTION, encoders)
    assert PhotoIndex.load(encoders, path) is None
    index.save(path)
    assert PhotoIndex.load(encoders, path).rank(query) == index.rank(query)
    assert PhotoIndex.load(Encoders(image=None), path) is None
    path.write_bytes(path.read_bytes()[:-1])
    assert PhotoIndex.load(encoders, path) is None


def test_with_no_image_model_captions_alone_rank():
    blind = Encoders(image=None)
    index = PhotoIndex.of(blind, ["a", "b"], np.empty((2, 0)), blind.texts(["A ferry runs aground", CAPTION]))
    assert matches(index, describe("the mayor's resignation", blind)) == ["b"]
