import random
import unicodedata

import pytest

from pipeline.defaults import NAME_MODEL
from pipeline.encoders.repository import ModelRepository
from pipeline.names.candidates import find_candidates
from pipeline.names.people import find_people, find_people_in_batch, person_key
from pipeline.names.places import find_country, find_places, locate
from pipeline.names.recognizer import PersonRecognizer


@pytest.fixture(scope="module")
def recognizer():
    return PersonRecognizer(ModelRepository(NAME_MODEL))


@pytest.mark.parametrize(
    ("text", "people"),
    [
        (
            "Mayor Anna Keller greets Tom Keller in Leeds. Keller spoke first. (Jane Smith/Reuters)",
            ["Anna Keller", "Tom Keller"],
        ),
        ("Cardinal Paolo Bianchi greets Pope Francis.", ["Paolo Bianchi", "Francis"]),
        ("Tom Keller Jr. succeeds Tom Keller.", ["Tom Keller Jr.", "Tom Keller"]),
        ("Omar al-Rashid thanks Sean O’Neill’s team.", ["Omar al-Rashid", "Sean O’Neill"]),
        ("Kim Jong Un meets Ursula von der Leyen.", ["Kim Jong Un", "Ursula von der Leyen"]),
        ("Anna Keller Will Take Over Harbor Board", ["Anna Keller"]),
        ("Hurricane Marta closes a Toyota plant in Ohio.", []),
    ],
)
def test_finds_the_fullest_mention_of_each_person(recognizer, text, people):
    assert find_people(text, "en", recognizer) == people


def test_a_surname_resolves_only_within_its_text(recognizer):
    texts = [("Angela Merkel spoke.", "en"), ("Merkel spoke.", "en"), ("Angela Merkel sprach.", "de")]
    assert find_people_in_batch(texts, recognizer) == [["Angela Merkel"], ["Merkel"], []]
    assert find_people_in_batch(texts, recognizer, full_names_only=True) == [["Angela Merkel"], [], []]


def test_ordinary_words_and_places_need_no_model(recognizer):
    text = "Police close the Central Library in Lisbon, Portugal, on Monday."
    assert not list(find_candidates(text, recognizer.ordinary_words))


def test_any_text_gives_only_words_that_it_holds(recognizer):
    pieces = [
        "Anna",
        "Keller",
        "de",
        "J.",
        "Jr.",
        "’s",
        "-",
        "\n",
        "\u200b",
        "東京",
        "Ж",
        "(",
        "/",
        "Pope",
        "_",
    ]
    choose = random.Random(0).choices
    texts = [" ".join(choose(pieces, k=n)) for n in range(20)] + ["Anna Keller " * 5000]
    for text, people in zip(texts, find_people_in_batch([(t, "en") for t in texts], recognizer), strict=True):
        assert all(word in text for name in people for word in name.split())


@pytest.mark.parametrize(
    "spellings",
    [
        ("José O’Neil-Díaz", "JOSE ONEIL DIAZ"),
        ("Volodymyr Zelensky", "Volodymyr Zelenskyy", "Volodymyr Zelenskiy", "Volodymyr Zelenskyj"),
        ("Donald Trump", "Donald J. Trump"),
        ("Jörg Müller", "Joerg Mueller"),
        ("Alexei Hassan", "Aleksey Hasan"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len(set(map(person_key, spellings))) == 1


def test_relatives_do_not_share_a_key():
    names = ["Tom Keller", "Tom Keller Jr.", "Tim Keller", "Keller", "T. Keller", "Tom H. W. Keller"]
    assert len(set(map(person_key, names))) == len(names)


CAPTION = "Jonas Müller walks past a flooded shop in São Paulo on Monday."


@pytest.mark.parametrize("text", [unicodedata.normalize("NFD", CAPTION), CAPTION.replace(" ", "\u00a0")])
def test_loose_accents_and_no_break_spaces_change_no_name(recognizer, text):
    assert find_people(text, "en", recognizer) == ["Jonas Müller"]
    assert [place.name for place in find_places(text, "en")] == ["São Paulo"]
    assert find_country(text, "en") == "BR"
    assert locate("", text, "en") == locate("", CAPTION, "en")
