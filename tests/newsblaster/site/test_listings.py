import random

from newsblaster.site import listings
from newsblaster.store.reading import catalogue
from newsblaster.store.reading.catalogue import Tile
from newsblaster.store.reading.ledger import open_ledger


def pages_of(ledger):
    return {
        cut: (span, catalogue.places(ledger, "all", span.older, cut))
        for cut, span in listings.spans(ledger, "all").items()
    }


def test_pages_stay_in_bounds_and_every_changed_one_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(listings, "PAGE", 10)
    chance, held = random.Random(0), set()
    with open_ledger(tmp_path) as ledger, ledger.transaction():
        for _ in range(300):
            before = pages_of(ledger)
            start, size = chance.randrange(200), chance.choice([1, 1, 3, 40])
            places = {f"{number:03}" for number in range(start, start + size)}
            for place in places:
                (catalogue.remove if place in held else catalogue.add)(
                    ledger, place, Tile(place, [], ["all"], {})
                )
            held ^= places
            reported = listings.recut(ledger, "all", places)

            after = pages_of(ledger)
            assert [place for _, page in after.values() for place in page] == sorted(held)
            assert all(min(5, len(held)) <= len(page) <= 15 for _, page in after.values())
            assert reported >= {cut for cut in before | after if before.get(cut) != after.get(cut)}
            assert size > 1 or len(reported) <= 5
