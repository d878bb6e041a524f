"""Keywords, their corrections, themes and file photos on the site."""

import numpy as np
import pytest

from newsblaster import labelling
from newsblaster.errors import InputError
from newsblaster.site import pagination, paths
from newsblaster.store import (
    annotations,
    file_photos,
    keywords,
    label_decisions,
    labels,
    photo_revisions,
    photo_themes,
)
from pipeline.annotate.records import Annotation, Keyword, NamedRegions, Relation
from tests.newsblaster.site.reader import faults, page, text, tiles

SMOKE_OVER_BOAT = NamedRegions(
    np.array([[0, 0], [2, 1]], np.uint8), ("smoke", "boat", None), (Relation("smoke", "above", "boat"),)
)


def annotated(room, **confidences):
    room.story(shows=[photo := room.photo()])
    found = [Keyword(word.replace("_", " "), confidence) for word, confidence in confidences.items()]
    annotations.save(
        room.archive, *photo_revisions.get_current(room.archive, [photo]), Annotation(found, SMOKE_OVER_BOAT)
    )
    return photo


def shown_keywords(room, photo):
    return [
        link.text for link in page(room.output, paths.photo(photo)).xpath("//ul[@class='chips named']//a")
    ]


def test_a_keywords_pages_run_from_the_most_confident_and_go_with_its_last_photo(room, monkeypatch):
    monkeypatch.setattr(pagination, "PAGE_SIZE", 2)
    confidences = {
        annotated(room, fire_engine=confidence): confidence for confidence in (0.7, 1, 0.6, 0.9, 0.8)
    }
    room.night()
    found, path = [], paths.grid("by-keyword/fire_engine")
    while path:
        found.append(tiles(room.output, path))
        path = "".join(page(room.output, path).xpath("//a[@rel='next']/@href")).replace("../", "")
    assert len(found) > 1
    assert [photo for shown in found for photo in shown] == sorted(
        confidences, key=confidences.get, reverse=True
    )
    assert "fire engine 5" in text(room.output, paths.KEYWORDS)

    for photo in confidences:
        room.label(photo, keywords.WRONG, "fire engine")
        room.publish()
        assert not faults(room.output)
    assert not (room.output / "photos/by-keyword").exists()


def test_a_correction_counts_only_while_it_is_accepted(room):
    archive, tasks, photo = room.archive, room.config.tasks, annotated(room, smoke=0.9, boat=0.8)
    wrong = labels.suggest(
        archive, *labelling.validate_label(archive, tasks, photo, "Wrong keyword", "Boats")
    )
    missing = labels.suggest(
        archive, *labelling.validate_label(archive, tasks, photo, keywords.MISSING, " FLAGS ")
    )
    room.night()
    assert shown_keywords(room, photo) == ["smoke", "boat"]
    assert "Smoke above boat" in text(room.output, paths.photo(photo))
    assert page(room.output, paths.photo(photo)).xpath("//path[@class='spot-1']/@d") == ["M1 1H5V5H1z"]

    labelling.accept_suggestions(archive, tasks, [wrong, missing])
    room.publish()
    assert shown_keywords(room, photo) == ["flag", "smoke"]
    assert "above" not in text(room.output, paths.photo(photo))
    labelling.undo_decisions(archive, tasks, label_decisions.get_span(archive, [wrong, missing]))
    room.publish()
    assert shown_keywords(room, photo) == ["smoke", "boat"]


@pytest.mark.parametrize("typed", ["", "../up", "<b>x</b>", "=1+1", "a_b", "x" * 41, "a b c d e", "a\0b"])
def test_only_plain_words_are_keywords(room, typed):
    with pytest.raises(InputError, match="is not a keyword"):
        labelling.validate_label(room.archive, room.config.tasks, room.photo(), keywords.MISSING, typed)


def test_corrections_are_imported_once_and_never_against_each_other(room, tmp_path):
    def imported(*rows):
        (file := tmp_path / "labels.csv").write_text("\n".join(["item,task,label", *rows]))
        return labelling.import_labels(room.archive, room.config.tasks, file).added

    photo = annotated(room, smoke=0.9)
    rows = [f"{photo},missing-keyword,flag", f"{photo},missing-keyword,dog", f"{photo},wrong-keyword,smoke"]
    assert (imported(*rows), imported(*rows)) == (3, 0)
    with pytest.raises(InputError, match="Keep one"):
        imported(*rows, f"{photo},wrong-keyword,dog")


def test_file_photos_are_dated_set_apart_and_give_way_to_a_storys_own(room):
    old = annotated(room)
    room.night(days_on=9)
    file_photos.save(room.archive, story := room.story(title="Levee holds"), [old])
    room.night()
    assert "File photo, Mar 1, 2024" in text(room.output, paths.story(story), "//aside")
    assert not page(room.output, paths.story(story)).xpath("//img[not(ancestor::aside)]")
    assert all(old not in (room.output / path).read_text() for path in (paths.FRONT, "edition.json"))

    room.tell(room.report(story, shows=[room.photo()]))
    room.night()
    assert old not in (room.output / paths.story(story)).read_text()


def test_an_edition_keeps_its_themes(room):
    photo, day = annotated(room), room.today
    photo_themes.save(room.archive, day, [photo_themes.StoredTheme("Boats", [photo])])
    room.night()
    assert "Boats" in text(room.output, paths.THEMES)
    room.story()
    room.night()
    assert "no themes" in text(room.output, paths.THEMES)
    assert "Boats" in text(room.output, paths.edition(day) + paths.THEMES)


def test_a_role_that_no_caption_supports_is_not_published(room):
    photo = annotated(room, rescue_worker=0.9, boat=0.6)
    room.night()
    assert shown_keywords(room, photo) == ["boat"]
    assert "rescue worker" not in text(room.output, paths.KEYWORDS)


def test_a_photos_label_leaves_its_keywords_pages_alone(room):
    photo = annotated(room, smoke=0.9)
    room.night()
    keyword_page = room.output / paths.grid(paths.keyword("smoke"))
    keyword_page.write_bytes(marked := keyword_page.read_bytes() + b"<!-- not rendered again -->")
    room.label(photo, "event", "crime")
    room.publish()
    assert keyword_page.read_bytes() == marked
    assert tiles(room.output, paths.grid("event/crime")) == [photo]
