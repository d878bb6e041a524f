"""The words that stand in for a hidden outlet's."""

from newsblaster.site import paths
from tests.newsblaster.site.reader import page


def test_another_outlet_lends_its_first_sentence_if_its_publisher_allows(room):
    story = None
    for outlet in "Gazette", "Herald", "Courier":
        story = room.report(story, outlet=outlet)
    room.report(
        story, outlet="Post", text="Sandbags held the water back all night. Then the rain came again."
    )
    room.report(story, outlet="Ledger", text="Nobody may quote this long a sentence.", max_snippet=20)
    room.tell(story)
    room.night()
    for path in paths.FRONT, paths.story(story):
        spare = page(room.output, path).xpath("//template[@data-alternatives]/p[@data-quote]/text()")
        assert "Sandbags held the water back all night. " in spare
        assert not any(words in (room.output / path).read_text() for words in ("Nobody may", "Then the rain"))
