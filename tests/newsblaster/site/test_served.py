"""A site as the editor's labels and the server leave it."""

import pytest

from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from newsblaster.site import paths
from newsblaster.store import labels
from tests.newsblaster.site.reader import faults, tiles


def test_the_server_follows_a_renaming_with_labels_and_predictions(room):
    labelled, predicted = room.photo(), room.photo(event="crime")
    room.story(shows=[labelled, predicted])
    room.label(labelled, "event", "crime")
    room.night()
    backend = Backend(room.config, print)
    room.configure('[tasks.event.categories]\njustice = { formerly = "crime" }')
    backend.republisher.request().wait()
    assert labels.get_accepted(room.archive, room.config.tasks)["event"] == {labelled: "justice"}
    assert set(tiles(room.output, paths.grid("event/justice"))) == {labelled, predicted}


@pytest.mark.parametrize(("section", "confidence"), [("sports", 0.2), ("world", 0.9)])
def test_a_photos_accepted_label_holds_whatever_its_storys_section(room, section, confidence):
    room.configure(
        '[tasks.sport]\nunder = "section.sports"\ncategories = { golf = "Putts", tennis = "Aces" }'
    )
    photo = room.photo()
    story = room.story(section="sports", shows=[photo])
    room.label(photo, "sport", "golf")
    room.predict(story, "section", section, confidence)
    room.night()
    assert tiles(room.output, paths.grid("sport/golf")) == [photo]
    assert not faults(room.output)


def test_a_folders_address_needs_no_final_slash(room):
    room.story(shows=[room.photo()])
    room.night()
    client = create_app(Backend(room.config, print)).test_client()
    assert client.get("/editions/2024-03-01?a=b%20c").location == "./2024-03-01/?a=b%20c"
    assert client.get("/photos").location == "./photos/"
    assert {client.get(path).status_code for path in ("/story", "/no", "/no/", "/" + "a" * 300)} == {404}
