from dataclasses import replace

import pytest
from PIL import Image
from skimage import data

from pipeline.classify.default import seed_data
from pipeline.classify.default.seed_examples import GENERAL_LABEL
from pipeline.classify.records import Sample
from pipeline.classify.taxonomy import DEFAULT_TASKS, DISASTER, EVENT, POLITICS, SECTION, SETTING
from pipeline.classify.training import train
from pipeline.encoders import Encoders
from tests.pipeline.classify.samples import CAPTIONS, HEADLINES, predict_labels

every_task = pytest.mark.parametrize("task", DEFAULT_TASKS, ids=lambda task: task.id)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for name, pixels in ("outdoor", data.rocket()), ("indoor", data.coffee()):
        Image.fromarray(pixels).save(folder / f"{name}.jpg")
    return {path.stem: path for path in folder.iterdir()}


def test_headlines_are_classified_into_their_sections(encoders):
    assert predict_labels(train(SECTION, encoders), HEADLINES.values(), "title") == list(HEADLINES)


def test_captions_are_classified_into_their_events(encoders):
    assert predict_labels(train(EVENT, encoders), CAPTIONS.values()) == list(CAPTIONS)


@pytest.mark.parametrize("has_image_model", [True, False])
def test_the_subject_of_a_caption_decides_its_subcategory(encoders, has_image_model):
    encoders = encoders if has_image_model else Encoders(image=None)
    disasters = {
        "workers_responding": "Firemen help a resident out of her flooded cottage.",
        "affected_people": "A resident is helped out of her flooded cottage by firemen.",
        "wreckage": "The ruins of a cottage destroyed by the flood.",
    }
    politics = {
        "announcement": "The senator speaks to supporters in Reno.",
        "civilians": "Supporters cheer for the senator in Reno.",
    }
    assert predict_labels(train(DISASTER, encoders), disasters.values()) == list(disasters)
    assert predict_labels(train(POLITICS, encoders), politics.values()) == list(politics)


def test_pixels_alone_tell_the_setting(encoders, photos):
    predictions = train(SETTING, encoders).predict([Sample(image=path) for path in photos.values()])
    assert [prediction.label for prediction in predictions] == list(photos)


def test_without_an_image_model_the_caption_tells_the_setting(photos):
    sample = Sample(caption="A patient sleeps in a hospital room.", image=photos["outdoor"])
    assert train(SETTING, Encoders(image=None)).predict([sample])[0].label == "indoor"


def test_an_article_counts_for_a_photo_but_less_than_its_caption(encoders):
    article = Sample(title="Earthquake kills hundreds", text="Rescuers dug through collapsed buildings.")
    alone, with_caption = train(EVENT, encoders).predict(
        [article, replace(article, caption=CAPTIONS["politics"])]
    )
    assert (alone.label, with_caption.label) == ("disaster", "politics")


def test_a_vague_caption_gets_less_confidence_than_a_clear_one(encoders):
    vague, plain = train(EVENT, encoders).predict(
        [Sample(caption="A man is carried away on a stretcher."), Sample(caption=CAPTIONS["struggle"])]
    )
    assert vague.confidence < 0.9 < plain.confidence


@every_task
def test_an_empty_sample_gets_the_class_priors(encoders, task):
    model = train(task, encoders)
    assert model.predict([]) == []
    for prediction in model.predict([Sample(), Sample(caption=" ", title="\n")]) + model.predict_groups([[]]):
        assert prediction.probabilities == pytest.approx(seed_data.load_class_priors(task.id))


def test_a_story_follows_most_of_its_articles(encoders):
    sports, stray = Sample(title=HEADLINES["sports"]), Sample(title=HEADLINES["finance"])
    model = train(SECTION, encoders)
    one, padded, several, mixed = model.predict_groups(
        [[sports], [sports, Sample()], [sports] * 3, [stray, sports, sports]]
    )
    assert one == padded
    assert one.probabilities == pytest.approx(model.predict([sports])[0].probabilities, abs=1e-5)
    assert mixed.label == "sports"
    assert mixed.confidence < one.confidence < several.confidence


@every_task
def test_seed_texts_cover_the_categories_and_no_others(task):
    for kind in ("articles",) if task.subject != "photo" else ("captions", "scenes"):
        texts = seed_data.load_texts(task.id, kind)
        assert {label for _, label in texts} - {GENERAL_LABEL} == set(task.labels)
        assert len(dict(texts)) == len(texts)
    if task.subject != "article":  # genres have cues instead
        assert {label for _, label in seed_data.load_texts(task.id, "terms")} - {GENERAL_LABEL} == set(
            task.labels
        )
