from pipeline.classify.records import Sample
from tests.pipeline.classify.classic.samples import caption_samples, make_classifier

TRAINING = (
    caption_samples(
        "Rescuers carry a victim.", "Rescuers dig for a victim.", "A victim weeps.", "A victim mourns."
    ),
    ["workers", "workers", "people", "people"],
)


def test_the_same_words_in_another_order_get_another_class():
    model = make_classifier("subject-verb").fit(*TRAINING)
    queries = caption_samples("Rescuers lift a fire victim.", "A fire victim is lifted by rescuers.")
    assert model.predict(queries).tolist() == ["workers", "people"]
    assert model.explain(queries) == [("rescuer",), ("victim",)]


def test_a_new_subject_resembles_those_that_take_its_verbs_in_unlabelled_samples():
    unlabelled = caption_samples(
        "Soldiers dig a trench.", "Soldiers carry bags.", "A widow weeps.", "A widow mourns."
    )
    queries = caption_samples("Soldiers wait.", "A widow waits.")
    assert make_classifier("subject-verb", unlabelled_samples=unlabelled).fit(*TRAINING).predict(
        queries
    ).tolist() == [
        "workers",
        "people",
    ]
    assert make_classifier("subject-verb").fit(*TRAINING).predict_proba(queries).max() == 0.5


def test_an_article_is_read_from_its_first_sentence():
    article = Sample(
        title="Grief", text="OSLO (Wire) - Rescuers dug through the snow all night. A victim wept."
    )
    assert make_classifier("subject-verb").fit(*TRAINING).explain([article]) == [("rescuer", "dig")]
