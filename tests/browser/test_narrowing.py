"""Narrowing a grid, over an archive in which outlets reuse each other's photos on later days."""

import random
from datetime import UTC, date, datetime, timedelta
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from newsblaster.config import load_config
from newsblaster.search.filters import parse_filters
from newsblaster.site import pagination, paths
from newsblaster.store import filters, names
from tests.browser.hosting import static_host
from tests.newsblaster.site.newsroom import open_newsroom

OUTLETS = "Gazette", "Courier", "Herald"
DAYS = [str(date(2024, 2, 26) + timedelta(days=n)) for n in range(6)]
PEOPLE = "Ada Quill", "Ben Ota", "Cy Vance"
TILES = """tiles => tiles.map(tile => [
    tile.querySelector('a').href.match(/(\\w+).html/)[1],
    tile.querySelector('img').alt,
    tile.querySelector('figcaption').innerText,
])"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """The articles appear at 01:00 UTC, which is the day before in the site's zone."""
    rng, photos = random.Random(1), []
    with open_newsroom(tmp_path_factory.mktemp("narrowing")) as room, pytest.MonkeyPatch.context() as patch:
        patch.setattr(pagination, "PAGE_SIZE", 4)
        room.config.path.write_text(room.config.path.read_text().replace("UTC", "America/New_York"))
        room.config = load_config(room.config.path)
        room.now = datetime(2024, 2, 27, 5, tzinfo=UTC)
        for _ in DAYS:
            for _ in range(6):
                photos.append(room.photo(event=rng.choice(["crime", "disaster", "politics"])))
                names.save(room.archive, photos[-1], [names.make("person", rng.choice(PEOPLE))])
                outlet = rng.choice([*OUTLETS, "Gazette"])
                room.story(outlet=outlet, caption=f"{outlet} says", shows={photos[-1], rng.choice(photos)})
            room.compose()
            room.now += timedelta(days=1)
        room.publish()
        yield room


@pytest.fixture(scope="module")
def site(browser, room):
    with static_host(room.output) as url:
        yield url


def all_tiles(page):
    status, more = page.locator(".narrow [role=status]"), page.get_by_role("button", name="More photos")
    expect(status).to_contain_text("photo")
    assert not more.is_visible()
    return page.locator("#photos .tile").evaluate_all(TILES)


def test_narrowing_finds_what_the_archive_holds_as_the_outlet_ran_it(page, site, room):
    rng, found_any = random.Random(2), 0
    for listing in [
        "all-photos",
        "event/crime",
        "by-month/2024-03",
        "by-outlet/herald",
        "by-person/ben-ota",
    ] * 3:
        group, _, key = listing.partition("/")
        outlet = "Herald" if group == "by-outlet" else rng.choice([*OUTLETS, ""])
        first, last = sorted(rng.choices(DAYS[3:] if group == "by-month" else DAYS, k=2))
        query = {
            "by-outlet": "" if group == "by-outlet" else outlet.lower(),
            "from-date": first,
            "to-date": last,
        }
        page.goto(f"{site}/{paths.grid(listing)}?{urlencode(query)}")

        first = max(first, "2024-03-01") if group == "by-month" else first
        labels = [f"{group}={key}"] if group == "event" else []
        expected = set()
        if first <= last:
            wanted = parse_filters(room.config, room.archive, labels, outlet, first, last)
            expected = set(filters.get_matching_photos(room.archive, wanted))
        if group == "by-person":
            expected = {photo for photo in expected if names.get_effective(room.archive, photo)[0].key == key}
        tiles = all_tiles(page)
        assert sorted(photo for photo, *_ in tiles) == sorted(expected), page.url
        assert not outlet or all(tile[1:] == [f"{outlet} says", f"Pool · {outlet}"] for tile in tiles)
        found_any += bool(tiles)
    assert found_any >= 10


def test_every_page_offers_the_outlets_and_explains_what_it_cannot_do(page, site):
    notice = page.get_by_role("alert")
    page.goto(f"{site}/photos/")
    older = page.get_by_role("link", name="Older").evaluate("link => link.href")
    for address in older, f"{site}/photos/by-month/2024-02/index.html":
        page.goto(f"{address}?by-outlet=courier")
        expect(page.get_by_label("Outlet")).to_have_value("courier")
        assert {credit for *_, credit in all_tiles(page)} == {"Pool · Courier"}
        assert page.url == f"{address}?by-outlet=courier"
    tab = page.get_by_role("link", name="Crime").get_attribute("href")
    assert tab.endswith("?from-date=2024-02-01&to-date=2024-02-29&by-outlet=courier")

    page.goto(f"{older}?by-outlet=gone")
    expect(notice).to_contain_text("left out: by-outlet=gone")
    expect(page.get_by_label("Outlet").locator(":checked")).to_have_text("Any")
    page.get_by_label("From", exact=True).fill(DAYS[2])
    page.get_by_label("To", exact=True).fill(DAYS[1])
    expect(notice).to_contain_text("The From day is after the To day")
    page.get_by_role("button", name="Clear").click()
    expect(notice).to_be_hidden()
    expect(page.locator(".tile").first).to_be_visible()


def test_a_grid_is_narrowed_by_a_name_and_the_lightbox_keeps_the_outlets_caption(page, site, room):
    page.goto(f"{site}/photos/")
    page.get_by_text("Person, country or credit").click()
    page.get_by_label("Person").select_option("Ada Quill")
    page.reload()
    expect(page.get_by_label("Person")).to_be_visible()
    expected = room.archive.column("SELECT item FROM names WHERE name = 'Ada Quill'")
    assert sorted(photo for photo, *_ in all_tiles(page)) == sorted(expected)

    [reused, *_] = room.archive.column(
        """SELECT photo FROM (
            SELECT photo, outlet, min(dated) FROM images JOIN articles ON articles.id = article GROUP BY photo
        ) WHERE outlet != 'Herald' INTERSECT
        SELECT photo FROM images JOIN articles ON articles.id = article WHERE outlet = 'Herald'"""
    )
    page.goto(f"{site}/photos/?by-outlet=herald")
    all_tiles(page)
    page.locator(f".tile > a[href*={reused}]").click()
    expect(page.locator(".lightbox [data-task=event]")).to_be_visible()
    expect(page.locator(".lightbox .about p").first).to_have_text("Herald says")
