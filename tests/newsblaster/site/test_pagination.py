import random

from newsblaster.site import pagination
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import open_manifest
from newsblaster.store.manifest.photo_tiles import Tile


def pages_of(manifest):
    return {
        boundary: (neighbours, photo_tiles.get_sort_keys(manifest, "all", neighbours.older, boundary))
        for boundary, neighbours in pagination.get_pages(manifest, "all").items()
    }


def test_pages_stay_in_bounds_and_every_changed_one_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(pagination, "PAGE_SIZE", 10)
    rng, present = random.Random(0), set()
    with open_manifest(tmp_path) as manifest, manifest.transaction():
        for _ in range(300):
            before = pages_of(manifest)
            start, size = rng.randrange(200), rng.choice([1, 1, 3, 40])
            sort_keys = {f"{number:03}" for number in range(start, start + size)}
            for sort_key in sort_keys:
                (photo_tiles.remove if sort_key in present else photo_tiles.add)(
                    manifest, sort_key, Tile(sort_key, [], ["all"], {}, {}, {})
                )
            present ^= sort_keys
            reported = pagination.repaginate(manifest, "all", sort_keys)

            after = pages_of(manifest)
            assert [sort_key for _, page in after.values() for sort_key in page] == sorted(present)
            assert all(min(5, len(present)) <= len(page) <= 15 for _, page in after.values())
            assert reported >= {
                boundary for boundary in before | after if before.get(boundary) != after.get(boundary)
            }
            assert size > 1 or len(reported) <= 5
