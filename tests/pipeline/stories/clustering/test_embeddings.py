"""Which encoder serves which language. The articles are model-written."""

import pytest

from pipeline.defaults import TEXT_MODEL
from pipeline.encoders import Encoders
from pipeline.errors import ModelUnavailableError
from pipeline.stories import cluster
from tests.pipeline.stories.samples import CHESS, FERRY, GERMAN, RATES, make_article

FERRY_ABROAD = [
    make_article(
        "Bote",
        "Fähre mit 212 Menschen läuft vor Skarvik auf Grund",
        "Im Nebel ist eine Fähre auf ein Riff gefahren. Die Küstenwache hat alle Passagiere gerettet.",
    ),
    make_article(
        "Вести",
        "Паром с 212 пассажирами сел на мель у Скарвика",
        "Паром налетел на риф в густом тумане. Береговая охрана спасла всех пассажиров.",
    ),
]


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """Encoders whose multilingual model cannot be loaded."""
    monkeypatch.setattr(Encoders, "multilingual", Encoders(tmp_path / "missing"))
    return Encoders()


def test_one_event_is_one_story_in_any_language(encoders):
    assert cluster([*FERRY, *FERRY_ABROAD, *GERMAN[2:], CHESS], encoders).stories == [1] * 5 + [2, 3, 4]


def test_two_articles_in_two_languages_are_enough(encoders):
    assert cluster(FERRY_ABROAD, encoders).stories == [1, 1]
    assert cluster([FERRY_ABROAD[1], GERMAN[0]], encoders).stories == [1, 2]


def test_an_english_headline_full_of_names_needs_no_multilingual_model(offline, caplog):
    headlines = [make_article("Wire", title) for title in ("Nokia Lumia", "Paolo Rossi joins Forza Italia")]
    assert cluster([*RATES, *headlines], offline).stories == [1, 1, 2, 3]
    assert not caplog.records


def test_a_mostly_english_run_goes_on_without_the_multilingual_model(offline, caplog):
    assert cluster([*FERRY, *RATES, *GERMAN], offline).stories == [1, 1, 1, 2, 2, 3, 3, 4, 5]
    assert "by their words alone" in caplog.text


def test_a_mostly_foreign_run_waits_for_the_multilingual_model(offline):
    with pytest.raises(ModelUnavailableError):
        cluster([*GERMAN, CHESS], offline)


def test_a_named_english_model_is_obeyed_and_other_languages_cluster_by_words():
    assert cluster([*GERMAN, FERRY_ABROAD[1], *FERRY], Encoders(TEXT_MODEL)).stories == [
        1,
        1,
        2,
        3,
        4,
        5,
        5,
        5,
    ]
