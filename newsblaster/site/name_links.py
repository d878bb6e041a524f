"""Names as pages show them, each with the page or the grid that it links to, if there is one."""

from collections.abc import Iterable
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.context import RenderContext
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.store import names
from newsblaster.store.manifest import coverage, photo_tiles
from newsblaster.store.names import Name

MIN_STORIES = 3  # for a person or a place to have a page
MIN_NAMED_PHOTOS = 2


class NameLink(NamedTuple):
    kind: str
    text: str
    label: str  # what a correction calls it
    link: str | None
    topic: str | None


class CountryLink(NamedTuple):
    code: str
    text: str
    photos: int
    link: str


def topic_of(name: Name) -> str | None:
    """Returns the path that a name's page has if the name recurs. A country is a place; credits have none."""
    if name.kind == names.COUNTRY:
        name = names.make(names.PLACE, name.name)
    return paths.name(name.kind, name.key) if name.kind in (names.PERSON, names.PLACE) else None


def has_page(context: RenderContext, topic: str) -> bool:
    return coverage.count_stories(context.manifest, topic, MIN_STORIES) == MIN_STORIES


def find_grid(context: RenderContext, kind: str, key: str) -> str | None:
    if kind not in paths.NAME_GROUPS:
        return None
    listing = paths.name_listing(kind, key)
    return paths.grid(listing) if context.listing_counts.get(listing, 0) >= MIN_NAMED_PHOTOS else None


def display_name(context: RenderContext, kind: str, name: str) -> str:
    """Returns a name with its country, if it is a place, in the site's language."""
    inner, comma, country = name.rpartition(", ")
    if kind not in (names.PLACE, names.COUNTRY) or not (code := names.find_country_code(country)):
        return name
    return f"{inner}{comma}{context.translator.locale.territories.get(code, country)}"


def build_photo_links(context: RenderContext, photo: str) -> list[NameLink]:
    links = []
    for name in names.get_effective(context.archive, photo):
        topic, grid = topic_of(name), find_grid(context, name.kind, name.key)
        page = topic if topic and has_page(context, topic) else None
        is_country = name.kind == names.COUNTRY
        text, label = display_name(context, name.kind, name.name), name.key if is_country else name.name
        links.append(NameLink(name.kind, text, label, grid or page if is_country else page or grid, topic))
    return links


def dependencies_of(links: Iterable[NameLink]) -> set[str]:
    """Returns the topics whose pages may come or go, which changes these links."""
    return {link.topic for link in links if link.topic}


def build_country_links(context: RenderContext) -> list[CountryLink]:
    """Returns the countries that have photos, most photos first. One with no grid links to its photo."""
    links = []
    for listing, count in context.listing_counts.items():
        group, _, code = listing.partition("/")
        if group == paths.BY_COUNTRY:
            [newest] = photo_tiles.get_range(context.manifest, listing, "", paths.NEWEST, 1)
            link = find_grid(context, names.COUNTRY, code) or DisplayPhoto(*newest.display_photo).page
            links.append(
                CountryLink(code, context.translator.locale.territories.get(code, code), count, link)
            )
    return sorted(links, key=lambda country: (-country.photos, country.text))
