from pipeline.categorize.records import Item
from tests.pipeline.categorize.classic.samples import captioned, make

TRAINING = (
    captioned(
        "Rescuers carry a victim.", "Rescuers dig for a victim.", "A victim weeps.", "A victim mourns."
    ),
    ["workers", "workers", "people", "people"],
)


def test_the_same_words_in_another_order_get_another_class():
    model = make("subject-verb").fit(*TRAINING)
    asked = captioned("Rescuers lift a fire victim.", "A fire victim is lifted by rescuers.")
    assert model.predict(asked).tolist() == ["workers", "people"]
    assert model.explain(asked) == [("rescuer",), ("victim",)]


def test_a_new_subject_is_like_those_that_take_its_verbs_in_the_archive():
    archive = captioned("Soldiers dig a trench.", "Soldiers carry bags.", "A widow weeps.", "A widow mourns.")
    asked = captioned("Soldiers wait.", "A widow waits.")
    assert make("subject-verb", archive=archive).fit(*TRAINING).predict(asked).tolist() == [
        "workers",
        "people",
    ]
    assert make("subject-verb").fit(*TRAINING).predict_proba(asked).max() == 0.5


def test_an_article_is_read_from_its_first_sentence():
    article = Item(
        title="Grief", text="OSLO (Wire) - Rescuers dug through the snow all night. A victim wept."
    )
    assert make("subject-verb").fit(*TRAINING).explain([article]) == [("rescuer", "dig")]
