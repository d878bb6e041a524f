"""The grids of people, countries, photographers and agencies."""

import json
import random
import shutil

from newsblaster.site import pagination, paths
from newsblaster.site.pages import photo_index
from newsblaster.store import names
from tests.newsblaster.site.reader import contents, faults, page, text, tiles

NAMES = [
    ("person", "Ada Quill"),
    ("person", "Áda Quill"),
    ("person", "Ben Orr"),
    ("country", "DE"),
    ("photographer", "Cy Vance"),
    ("agency", "Pool"),
]


def test_a_name_has_a_grid_from_its_second_photo(room):
    def add_photo():
        room.story(shows=[photo := room.photo()])
        names.save(room.archive, photo, [names.make("country", "DE")])
        room.night()
        return photo

    first, grid = add_photo(), paths.grid("by-country/DE")
    assert not (room.output / grid).parent.exists()
    second = add_photo()
    assert tiles(room.output, grid) == [second, first]
    assert page(room.output, paths.photo(first)).xpath("//dd/a/@href") == [f"../{grid}"]
    assert text(room.output, grid, "//h1") == "Germany"
    assert text(room.output, paths.name_list("country"), "//main//li") == "Germany 2"
    assert json.loads((room.output / "photos/by-country.json").read_text()) == [["DE", "Germany"]]
    room.remove_photo(second)
    room.publish()
    assert not (room.output / grid).parent.exists()
    assert not faults(room.output)


def test_changing_names_gives_the_site_that_publishing_everything_would(room, monkeypatch):
    monkeypatch.setattr(pagination, "PAGE_SIZE", 2)
    monkeypatch.setattr(photo_index, "NAMES_PER_PAGE", 1)
    rng, photos = random.Random(0), [room.photo() for _ in range(5)]
    room.story(shows=photos)
    room.night()
    for _ in range(5):
        for photo in rng.sample(photos, 2):
            names.save(room.archive, photo, [names.make(*name) for name in rng.sample(NAMES, 2)])
        room.publish()
        assert not faults(room.output)

    def pages():
        return {path: content for path, content in contents(room.output).items() if path.startswith("photo")}

    step_by_step = pages()
    shutil.rmtree(room.output)
    room.publish()
    assert pages() == step_by_step
