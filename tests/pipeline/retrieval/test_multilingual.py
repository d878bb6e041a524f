import numpy as np
import pytest

from pipeline.encoders import Encoders
from pipeline.retrieval import PhotoIndex, encode_captions, encode_query
from pipeline.retrieval.languages import guess_language
from tests.photographs import photograph

NAMES = ["cat", "coffee", "rocket"]
CAPTIONS = {
    "mayor": "The mayor resigns after a dispute over the budget",
    "flood": "Nach dem Hochwasser stehen die Straßen der Altstadt unter Wasser",
    "football": "Футболисты празднуют победу в финале кубка",
    "swahili": "Wakulima wanavuna mahindi shambani baada ya mvua kubwa kunyesha",
    "none": "",
}


def index_captions(captions, encoders):
    vectors = encode_captions(list(captions.values()), encoders)
    return PhotoIndex.build(encoders, list(captions), np.empty((len(captions), 0)), *vectors)


def matches(index, text, encoders):
    return [hit.id for hit in index.rank(encode_query(text, encoders)) if hit.match]


@pytest.fixture(scope="module")
def text_only():
    return Encoders(image=None)


@pytest.mark.parametrize(
    "text",
    ["Angela Merkel", "Erdoğan", "São Paulo floods", "Nokia Lumia launch", "café", "zelenskyy", "2024"],
)
def test_names_and_loanwords_count_as_english(text):
    assert guess_language(text) == "en"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Der Bürgermeister tritt zurück", "mayor"),
        ("市长辞职", "mayor"),
        ("flooded streets", "flood"),
        ("Hochwasser", "flood"),
        ("des footballeurs fêtent leur victoire", "football"),
    ],
)
def test_captions_are_found_across_languages(text_only, tmp_path, text, expected):
    index_captions(CAPTIONS, text_only).save(tmp_path / "index")
    assert matches(PhotoIndex.load(text_only, tmp_path / "index"), text, text_only) == [expected]


def test_a_language_that_is_not_covered_has_no_matches(text_only):
    index = index_captions(CAPTIONS, text_only)
    assert matches(index, CAPTIONS["swahili"], text_only) == []
    assert not encode_captions([CAPTIONS["swahili"]], text_only)[0].any()


def test_english_alone_never_needs_the_multilingual_model(text_only, monkeypatch):
    monkeypatch.setitem(vars(text_only), "multilingual", None)
    index = index_captions({"mayor": CAPTIONS["mayor"], "name": "Recep Tayyip Erdoğan"}, text_only)
    assert matches(index, "the mayor's resignation", text_only) == ["mayor"]


def test_a_foreign_query_finds_a_photo_with_no_caption(encoders, tmp_path):
    index = PhotoIndex.build(encoders, NAMES, encoders.photos([photograph(tmp_path, name) for name in NAMES]))
    queries = ["полосатая кошка", "一杯咖啡", "fırlatma rampasında bir roket"]
    assert [index.rank(encode_query(text, encoders))[0].id for text in queries] == NAMES
