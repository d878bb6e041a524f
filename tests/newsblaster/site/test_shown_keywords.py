from newsblaster.store import annotations, keywords, shown_keywords
from pipeline.annotate.records import CaptionTerms
from tests.newsblaster.site.test_keyword_pages import annotated


def test_a_stored_role_needs_the_caption_or_the_editor(room):
    photo = annotated(room, rescue_worker=0.9, child=0.8, soldier=0.7, boat=0.6)
    annotations.save_caption_terms(room.archive, photo, CaptionTerms(("girl", "shore")))
    room.label(photo, keywords.MISSING, "soldier")
    shown = shown_keywords.get_by_photo(room.archive, photo)
    assert [keyword.word for keyword in shown] == ["soldier", "child", "boat"]
