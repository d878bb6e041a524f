"""Search by description and by example, from the command line and through the server."""

from datetime import datetime
from functools import partial
from io import BytesIO

import pytest
from PIL import Image

from newsblaster.batch.illustrate import illustrate_from_archive
from newsblaster.encoders import stored_encoders
from newsblaster.errors import InputError
from newsblaster.search import searcher as searcher_module
from newsblaster.search.filters import parse_filters
from newsblaster.search.searcher import PhotoSearcher
from newsblaster.server import search
from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from newsblaster.server.guards import MAX_QUERY_IMAGE_BYTES
from newsblaster.site import paths
from newsblaster.store import deletion, exports
from pipeline.progress import silent
from tests.newsblaster.test_missing_model import GERMAN, OfflineEncoders

JSON = {"Accept": "application/json"}


@pytest.fixture(autouse=True)
def shared_models(encoders, monkeypatch):
    def sharing(*arguments):
        made = make(*arguments)
        made._loaded_models = encoders._loaded_models
        return made

    make = searcher_module.query_encoders
    monkeypatch.setattr(searcher_module, "query_encoders", sharing)


def found(searcher, archive, words, filters=None):
    return [hit.id for hit in searcher.rank(archive, searcher.request_for_text(words), 100, filters)]


def jpeg(image):
    image.convert("RGB").save(content := BytesIO(), "JPEG")
    return content.getvalue()


def test_the_command_finds_photos_like_one(demo, photo_of):
    example = photo_of("turn a hose")
    rows = demo.rows("search", "--like", example.upper(), "--label", "Event=Disaster", "--limit", 3)
    assert [row["labels"]["event"] for row in rows] == ["disaster"] * 3
    assert example not in [row["id"] for row in rows]
    assert demo.rows("search", "--like", rows[1]["file"])[0]["id"] == rows[1]["id"]
    assert "either" in demo.call("search", status=2).stderr


def test_the_command_prints_matches_before_what_only_resembles(demo, photo_of):
    cat, *others = demo.rows("search", "tabby", "cat", "--limit", 3)
    assert (cat["id"], cat["match"]) == (photo_of("tabby cat"), True)
    assert [(row["match"], row["id"] == cat["id"], row.keys()) for row in others] == [
        (False, False, cat.keys())
    ] * 2
    [story] = demo.rows("search", '"solar panels"', "--in", "stories", "--language", "en")
    assert "solar panels" in story["excerpt"].lower()


def test_pixels_find_what_no_caption_says_and_words_what_no_pixel_shows(config, archive, photo_of):
    searcher, stored = PhotoSearcher(config), archive.value("SELECT count(*) FROM vectors")
    assert found(searcher, archive, "whiskers and green eyes")[0] == photo_of("tabby cat")
    assert found(searcher, archive, '"gordon THALE')[0] == photo_of("lead Gordon Thale")
    assert archive.value("SELECT count(*) FROM vectors") == stored


def test_without_an_image_model_captions_are_searched(configure, archive, photo_of):
    searcher = PhotoSearcher(configure('[models]\nimage = "none"'))
    assert found(searcher, archive, "a kitten")[0] == photo_of("tabby cat")
    like = searcher.like_photo(archive, photo_of("turn a hose"))
    assert photo_of("Flames and smoke") in [hit.id for hit in searcher.rank(archive, like, 3)]
    with pytest.raises(InputError, match="needs an image model"):
        searcher.like_file(searcher.config.path)


def test_the_index_follows_the_archive(config, archive, annotate, photo_of):
    searcher = PhotoSearcher(config)
    cat, flower, coffee = (photo_of(about) for about in ("tabby cat", "dahlia", "espresso"))
    everything = set(found(searcher, archive, "anything"))
    assert everything == {row["id"] for row in exports.export_photos(archive)}
    deletion.ban_photos(archive, [cat])
    archive.db.execute("UPDATE photos SET placeholder = 1 WHERE id = ?", (flower,))
    assert set(found(searcher, archive, "anything")) == everything - {cat, flower}

    archive.db.execute("UPDATE photos SET placeholder = 0 WHERE id = ?", (flower,))
    archive.db.execute("UPDATE images SET caption = 'Zebulon Quillfeather' WHERE photo = ?", (coffee,))
    annotate()
    best, *others = found(searcher, archive, "Zebulon Quillfeather")
    assert best == coffee
    assert flower in others
    [file] = (config.data / "search").glob("*.index")
    file.write_bytes(b"damaged")
    assert found(PhotoSearcher(config), archive, "Zebulon Quillfeather") == [best, *others]


def test_an_index_made_without_the_multilingual_model_is_not_kept(
    config, archive, annotate, photo_of, monkeypatch
):
    archive.db.execute("UPDATE images SET caption = ? WHERE photo = ?", (GERMAN, photo_of("espresso")))
    annotate()
    with monkeypatch.context() as offline:
        offline.setattr(
            "newsblaster.search.indexing.stored_encoders", partial(stored_encoders, factory=OfflineEncoders)
        )
        assert found(PhotoSearcher(config), archive, "anything")
    assert not list((config.data / "search").glob("*.index"))
    assert found(PhotoSearcher(config), archive, "anything")
    assert list((config.data / "search").glob("*.index"))


def test_filters_narrow_by_label_section_outlet_and_day(config, archive):
    def allowed(labels=(), outlet="", first="", last=""):
        return set(
            found(searcher, archive, "news", parse_filters(config, archive, labels, outlet, first, last))
        )

    def shown(is_wanted):
        return {image["photo"] for row in articles if is_wanted(row) for image in row["images"]}

    searcher, articles = PhotoSearcher(config), list(exports.export_articles(archive))
    sports = {row["id"] for row in exports.export_stories(archive) if row["section"] == "sports"}
    indoor = {row["id"] for row in exports.export_photos(archive) if row["labels"]["setting"] == "indoor"}
    outlet, day = articles[0]["source"], min(row["published"] for row in articles if row["images"])
    day = config.edition_date(datetime.fromisoformat(day))
    assert allowed(["section=Sports"]) == shown(lambda row: row["story"] in sports) != set()
    assert allowed(["setting=indoor"], outlet.upper()) == indoor & shown(lambda row: row["source"] == outlet)
    assert allowed(first=day) == allowed() > allowed(last=day.replace("-", "/")) > allowed(last="2001-1-1")


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ((["disaster"], "", "", ""), "event=disaster"),
        ((["event=disastre"], "", "", ""), 'Did you mean "disaster"'),
        (([], "Nobody", "", ""), "no outlet"),
        (([], "", "01/02/2024", ""), "year first"),
        (([], "", "2024-02-02", "2024-02-01"), "is after"),
    ],
)
def test_a_wrong_filter_is_named(config, archive, filters, message):
    with pytest.raises(InputError, match=message):
        parse_filters(config, archive, *filters)


def test_passages_are_illustrated_from_the_archive(config, archive, photo_of, tmp_path):
    (file := tmp_path / "passages.csv").write_text("id,text\na,A rocket is to launch on Friday.\nb,?\n")
    rocket, wordless = illustrate_from_archive(file, config, archive, silent)
    assert (rocket["photos"][0], wordless["photos"]) == (photo_of("Falcon 9"), [])


def test_the_server_searches_within_its_limits(config, photo_of, monkeypatch):
    monkeypatch.setattr(search, "BURST", 8)
    monkeypatch.setattr(search, "PER_SECOND", 0)
    client, cat = create_app(Backend(config, print)).test_client(), photo_of("tabby cat")
    example = jpeg(Image.open(config.output / paths.picture(cat, "small")))
    assert client.get("/find?q=a+cat").json["fitting"][0] == paths.photo(cat)
    assert client.post("/find", data=example).json["fitting"][0] == paths.photo(cat)
    assert paths.photo(cat) not in client.get("/find?q=a+cat&event=disaster").json["closest"]
    refused = [
        client.get(f"/find?q={'x' * (search.MAX_QUERY_LENGTH + 1)}", headers=JSON),
        client.post("/find", data=jpeg(Image.new("L", (search.MAX_QUERY_IMAGE_SIDE + 1, 8))), headers=JSON),
        client.post("/find", data=bytes(MAX_QUERY_IMAGE_BYTES + 1), headers=JSON),
        client.post("/find", data=example[:999], headers=JSON),
        client.get("/find?like=config.toml", headers=JSON),
        client.get("/find?q=%3F", headers=JSON),
        client.get("/find?q=cat", headers=JSON),
    ]
    assert [reply.status_code for reply in refused] == [413, 413, 413, 422, 422, 422, 429]
    assert not any("/" in reply.json["error"] for reply in refused)
