import numpy as np
import pytest

from pipeline.encoders import Encoders, l2_normalize
from pipeline.errors import UnusableInputError
from pipeline.retrieval import PhotoIndex, Query, encode_queries, encode_query
from tests.photographs import photograph

NAMES = ["cat", "coffee", "rocket", "astronaut"]
CAPTION = "Mayor Okafor resigns over the budget"


@pytest.fixture(scope="module")
def image_vectors(encoders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return encoders.photos([photograph(folder, name) for name in NAMES])


@pytest.fixture(scope="module")
def index(encoders, image_vectors):
    captioned = PhotoIndex.build(encoders, NAMES[3:], image_vectors[3:], encoders.texts([CAPTION]))
    return PhotoIndex.build(encoders, NAMES[:3], image_vectors[:3]).merge(captioned)


def matches(index, query, **options):
    return [hit.id for hit in index.rank(query, **options) if hit.match]


def test_images_and_captions_both_find_photos(encoders, index):
    assert matches(index, encode_query("a cup of espresso", encoders)) == ["coffee"]
    assert matches(index, encode_query(CAPTION, encoders)) == ["astronaut"]
    assert matches(index, encode_query(CAPTION, encoders, search_captions=False)) == []
    assert matches(index, encode_query("a cup of espresso", encoders), among=["cat", "gone"]) == []


def test_a_passage_of_any_length_takes_bounded_work(encoders, index, monkeypatch):
    encoded, prompts = [], encoders.prompts
    monkeypatch.setattr(encoders, "prompts", lambda texts: prompts(encoded.extend(texts) or texts))
    passage = "A rocket stands on its launch pad. " + "The launch was put off again. " * 100_000
    assert index.rank(encode_query(passage, encoders, search_captions=False))[0].id == "rocket"
    assert [len(opening) <= 400 for opening in encoded] == [True]
    with pytest.raises(UnusableInputError, match="no words"):
        encode_query(" ?! ", encoders)


def test_a_query_is_the_same_alone_and_among_others(encoders):
    texts = ["a cup of espresso", f"{CAPTION}. She had led the city for years.", "a cup of espresso"]
    for text, query in zip(texts, encode_queries(texts, encoders), strict=True):
        alone = encode_query(text, encoders)
        assert (query.image_vector == alone.image_vector).all()
        assert (query.caption_vector == alone.caption_vector).all()


def test_quantized_ranking_agrees_with_floats(encoders):
    vectors = l2_normalize(np.random.default_rng(0).normal(0.3, 1, (2000, 768)).astype(np.float32))
    index = PhotoIndex.build(encoders, list(map(str, range(2000))), vectors)
    exact = vectors @ vectors[7]
    hits = index.rank(Query(vectors[7]), 20)
    assert hits[0].id == "7"
    assert [hit.score for hit in hits] == pytest.approx(np.sort(exact)[::-1][:20], abs=0.002)
    odd = index.rank(Query(vectors[7]), 5, among=index.ids[1::2])
    assert [hit.score for hit in odd] == pytest.approx(np.sort(exact[1::2])[::-1][:5], abs=0.002)


def test_photos_are_replaced_and_dropped(encoders, index, image_vectors):
    changed = index.merge(PhotoIndex.build(encoders, ["rocket"], image_vectors[:1]))
    assert len(changed) == len(index)
    assert set(matches(changed, Query(image_vectors[0]))) == {"cat", "rocket"}
    assert matches(changed.subset(["rocket", "gone"]), Query(image_vectors[0])) == ["rocket"]
    assert index.subset([]).rank(encode_query("a cat", encoders)) == []


def test_a_saved_index_loads_only_if_intact_and_from_the_same_models(encoders, index, tmp_path):
    path, query = tmp_path / "index", encode_query(CAPTION, encoders)
    assert PhotoIndex.load(encoders, path) is None
    index.save(path)
    assert PhotoIndex.load(encoders, path).rank(query) == index.rank(query)
    assert PhotoIndex.load(Encoders(image=None), path) is None
    path.write_bytes(path.read_bytes()[:-1])
    assert PhotoIndex.load(encoders, path) is None


def test_with_no_image_model_captions_alone_rank():
    text_only = Encoders(image=None)
    index = PhotoIndex.build(
        text_only, ["a", "b"], np.empty((2, 0)), text_only.texts(["A ferry runs aground", CAPTION])
    )
    assert matches(index, encode_query("the mayor's resignation", text_only)) == ["b"]
