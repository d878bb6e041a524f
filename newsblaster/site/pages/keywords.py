"""Renders each keyword's photos, most confident first, and the index of keywords."""

from newsblaster.site import paths
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.pagination import get_pages
from newsblaster.store.manifest import photo_tiles

MAX_COVERS = 12
MAX_COVER_CANDIDATES = 8


def render_keyword(context: RenderContext, key: str) -> RenderedFiles:
    listing, boundary = key.split()
    if (
        listing not in context.listing_counts
        or (neighbours := get_pages(context.manifest, listing).get(boundary)) is None
    ):
        return RenderedFiles()
    tiles = photo_tiles.get_range(context.manifest, listing, neighbours.older, boundary)
    return RenderedFiles(
        context.render_page(
            "photos/keyword.html",
            paths.grid(listing, boundary),
            listing=listing,
            word=paths.keyword_of(listing),
            tiles=[(DisplayPhoto(*tile.display_photo), None) for tile in tiles],  # without listings
            span=neighbours,
            count=context.listing_counts[listing] if boundary == paths.NEWEST else None,
        )
    )


def render_keyword_index(context: RenderContext, _: str) -> RenderedFiles:
    counts = {
        word: count
        for listing, count in context.listing_counts.items()
        if (word := paths.keyword_of(listing))
    }
    covers: dict[str, DisplayPhoto] = {}
    for word in sorted(counts, key=lambda word: -counts[word]):
        best = photo_tiles.get_range(
            context.manifest, paths.keyword(word), "", paths.NEWEST, MAX_COVER_CANDIDATES
        )
        if unused := [
            found for tile in best if (found := DisplayPhoto(*tile.display_photo)) not in covers.values()
        ]:
            covers[word] = max(unused, key=lambda display_photo: display_photo.is_landscape)
        if len(covers) == MAX_COVERS:
            break
    return RenderedFiles(
        context.render_page("photos/keywords.html", paths.KEYWORDS, counts=counts, covers=covers)
    )
