from dataclasses import replace

import pytest
from PIL import Image
from skimage import data

from pipeline.categorize.default import library
from pipeline.categorize.records import Item
from pipeline.categorize.taxonomy import DEFAULT_TASKS, DISASTER, EVENT, POLITICS, SECTION, SETTING
from pipeline.categorize.training import train
from pipeline.encoders import Encoders
from tests.pipeline.categorize.samples import CAPTIONS, HEADLINES, labels_of

every_task = pytest.mark.parametrize("task", DEFAULT_TASKS, ids=lambda task: task.id)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for name, pixels in ("outdoor", data.rocket()), ("indoor", data.coffee()):
        Image.fromarray(pixels).save(folder / f"{name}.jpg")
    return {path.stem: path for path in folder.iterdir()}


def test_headlines_find_their_sections(encoders):
    assert labels_of(train(SECTION, encoders), HEADLINES.values(), "title") == list(HEADLINES)


def test_captions_find_their_events(encoders):
    assert labels_of(train(EVENT, encoders), CAPTIONS.values()) == list(CAPTIONS)


@pytest.mark.parametrize("sees", [True, False])
def test_the_subject_of_a_caption_decides_its_subcategory(encoders, sees):
    encoders = encoders if sees else Encoders(image=None)
    disasters = {
        "workers_responding": "Firemen help a resident out of her flooded cottage.",
        "affected_people": "A resident is helped out of her flooded cottage by firemen.",
        "wreckage": "The ruins of a cottage destroyed by the flood.",
    }
    politics = {
        "announcement": "The senator speaks to supporters in Reno.",
        "civilians": "Supporters cheer for the senator in Reno.",
    }
    assert labels_of(train(DISASTER, encoders), disasters.values()) == list(disasters)
    assert labels_of(train(POLITICS, encoders), politics.values()) == list(politics)


def test_pixels_alone_tell_the_setting(encoders, photos):
    predictions = train(SETTING, encoders).predict([Item(image=path) for path in photos.values()])
    assert [prediction.label for prediction in predictions] == list(photos)


def test_without_an_image_model_the_caption_tells_the_setting(photos):
    item = Item(caption="A patient sleeps in a hospital room.", image=photos["outdoor"])
    assert train(SETTING, Encoders(image=None)).predict([item])[0].label == "indoor"


def test_an_article_counts_for_a_photo_but_less_than_its_caption(encoders):
    article = Item(title="Earthquake kills hundreds", text="Rescuers dug through collapsed buildings.")
    alone, captioned = train(EVENT, encoders).predict(
        [article, replace(article, caption=CAPTIONS["politics"])]
    )
    assert (alone.label, captioned.label) == ("disaster", "politics")


def test_a_vague_caption_is_less_sure_than_a_plain_one(encoders):
    vague, plain = train(EVENT, encoders).predict(
        [Item(caption="A man is carried away on a stretcher."), Item(caption=CAPTIONS["struggle"])]
    )
    assert vague.confidence < 0.9 < plain.confidence


@every_task
def test_an_empty_item_gets_the_prior(encoders, task):
    model = train(task, encoders)
    assert model.predict([]) == []
    for prediction in model.predict([Item(), Item(caption=" ", title="\n")]) + model.predict_groups([[]]):
        assert prediction.probabilities == pytest.approx(library.shares(task.id))


def test_a_story_follows_most_of_its_articles(encoders):
    sports, stray = Item(title=HEADLINES["sports"]), Item(title=HEADLINES["finance"])
    model = train(SECTION, encoders)
    one, padded, several, mixed = model.predict_groups(
        [[sports], [sports, Item()], [sports] * 3, [stray, sports, sports]]
    )
    assert one == padded
    assert one.probabilities == pytest.approx(model.predict([sports])[0].probabilities, abs=1e-5)
    assert mixed.label == "sports"
    assert mixed.confidence < one.confidence < several.confidence


@every_task
def test_shipped_texts_cover_the_categories_and_no_others(task):
    for kind in ("articles",) if task.subject == "story" else ("captions", "scenes"):
        texts = library.texts(task.id, kind)
        assert {label for _, label in texts} == set(task.labels)
        assert len(dict(texts)) == len(texts)
    assert {label for _, label in library.texts(task.id, "terms")} == set(task.labels)
