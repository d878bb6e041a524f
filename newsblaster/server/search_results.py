"""Reduces a search result to what readers may see."""

from newsblaster.search.results import Row
from newsblaster.site import paths
from newsblaster.site.display_photos import MAX_BRIEF_CAPTION_LENGTH, MAX_CREDIT_LENGTH, caption_of
from newsblaster.site.quotes import shorten
from newsblaster.site.templating import web
from newsblaster.store import photo_appearances
from newsblaster.store.archive import Archive
from newsblaster.store.text_search import Kind

PUBLIC_FIELDS = "field", "excerpt", "highlights", "outlet", "language"


def to_public(archive: Archive, kind: Kind, result: Row) -> Row:
    public = {field: result[field] for field in PUBLIC_FIELDS}
    public |= {"url": web(result["url"]), "slug": paths.slug(result["outlet"])}
    if kind == "stories":
        return public | {"page": paths.story(result["id"])}
    uses = (use for use in photo_appearances.get_by_photo(archive, result["id"]) if use.url == result["url"])
    return public | {
        "page": paths.photo(result["id"]),
        "caption": next((caption_of(use, MAX_BRIEF_CAPTION_LENGTH) for use in uses), ""),
        "credit": shorten(result["credit"], MAX_CREDIT_LENGTH),
    }
