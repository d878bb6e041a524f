import pytest

from pipeline.classify.default.foreign_terms import ForeignTermScorer
from pipeline.classify.taxonomy import EVENT
from pipeline.classify.training import train
from tests.pipeline.classify.samples import predict_labels

IDS = {label: label for label in EVENT.labels}


@pytest.mark.parametrize(
    ("caption", "language", "labels"),
    [
        ("Das Jahrhunderthochwasser an der Elbe", "de", ["disaster"]),
        ("逮捕された男", "ja", ["crime"]),
        ("Der Brand in der Altstadt", "de", ["disaster"]),
        ("Ein See in Brandenburg", "de", []),
        ("A brand of tea", "en", []),
    ],
)
def test_stems_are_found_inside_words_of_their_own_language(caption, language, labels):
    [scores] = ForeignTermScorer(EVENT.id, IDS, EVENT.labels).score([caption], [language])
    assert [label for label, score in zip(EVENT.labels, scores, strict=True) if score] == labels


def test_a_renamed_category_keeps_its_stems_and_a_dropped_one_has_none():
    scorer = ForeignTermScorer(EVENT.id, {"crime": "justice"}, ["justice", "other"])
    scores = scorer.score(["Der Angeklagte", "Das Erdbeben"], ["de", "de"])
    assert (scores > 0).tolist() == [[True, False], [False, False]]


def test_short_foreign_captions_get_their_event(encoders):
    events = {
        "Der Täter wurde bei einer Razzia gefasst.": "crime",
        "Les pompiers après l'avalanche.": "disaster",
        "春の遠足を楽しむ子どもたち": "other",
    }
    assert predict_labels(train(EVENT, encoders), events, "caption") == list(events.values())
