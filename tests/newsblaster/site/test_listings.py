import random

from newsblaster.site import pagination
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import open_manifest
from newsblaster.store.manifest.photo_tiles import Tile


def pages_of(manifest):
    return {
        cut: (span, photo_tiles.get_sort_keys(manifest, "all", span.older, cut))
        for cut, span in pagination.get_pages(manifest, "all").items()
    }


def test_pages_stay_in_bounds_and_every_changed_one_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(pagination, "PAGE_SIZE", 10)
    chance, held = random.Random(0), set()
    with open_manifest(tmp_path) as manifest, manifest.transaction():
        for _ in range(300):
            before = pages_of(manifest)
            start, size = chance.randrange(200), chance.choice([1, 1, 3, 40])
            places = {f"{number:03}" for number in range(start, start + size)}
            for place in places:
                (photo_tiles.remove if place in held else photo_tiles.add)(
                    manifest, place, Tile(place, [], ["all"], {})
                )
            held ^= places
            reported = pagination.repaginate(manifest, "all", places)

            after = pages_of(manifest)
            assert [place for _, page in after.values() for place in page] == sorted(held)
            assert all(min(5, len(held)) <= len(page) <= 15 for _, page in after.values())
            assert reported >= {cut for cut in before | after if before.get(cut) != after.get(cut)}
            assert size > 1 or len(reported) <= 5
