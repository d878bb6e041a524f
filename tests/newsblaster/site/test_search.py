"""What goes into the search index, and when. The browser's tests search it."""

import gzip

from newsblaster.store.manifest import search_shards
from tests.newsblaster.site.reader import contents


def indexed(room):
    return b" ".join(
        gzip.decompress(file.read_bytes()) for file in room.output.rglob("*.pf_fragment")
    ).decode()


def test_headlines_summaries_and_captions_are_indexed_and_no_more(room):
    room.story(title="Headline", text="Summary.\nBody.", caption="Caption.", shows=[room.photo()])
    room.story(text="Forbidden.", caption="Forbidden.", shows=[room.photo()], max_snippet=0)
    room.night()
    words = indexed(room)
    assert all(word in words for word in ("headline", "summary", "caption", "pool"))
    assert not any(word in words for word in ("body", "forbidden"))


def test_a_run_leaves_full_shards_alone_and_a_removal_does_not(room, monkeypatch):
    monkeypatch.setattr(search_shards, "SHARD_SIZE", 3)
    first = room.story(title="Retracted")
    room.story()
    room.night()
    oldest = contents(room.output / "search/0")
    room.story(title="Fresh")
    room.publish()
    assert "fresh" not in indexed(room)  # an editor's label in the middle of a run does not wait for this
    room.night()
    assert "fresh" in indexed(room)
    assert contents(room.output / "search/0") == oldest

    room.remove_story(first)
    room.publish()
    assert "retracted" not in indexed(room)
