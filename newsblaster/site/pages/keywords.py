"""Each keyword's photos, best first, and the index of keywords."""

from newsblaster.site import paths
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.pagination import get_pages
from newsblaster.store.manifest import photo_tiles

COVERS = 12
COVER_CHOICES = 8


def render_keyword(context: RenderContext, key: str) -> RenderedFiles:
    listing, cut = key.split()
    if listing not in context.counts or (span := get_pages(context.manifest, listing).get(cut)) is None:
        return RenderedFiles()
    tiles = photo_tiles.get_range(context.manifest, listing, span.older, cut)
    return RenderedFiles(
        context.page(
            "photos/keyword.html",
            paths.grid(listing, cut),
            listing=listing,
            word=paths.keyword_of(listing),
            tiles=[(DisplayPhoto(*tile.picture), tile.listings) for tile in tiles],
            span=span,
            count=context.counts[listing] if cut == paths.NEWEST else None,
        )
    )


def render_keyword_index(context: RenderContext, _: str) -> RenderedFiles:
    counts = {word: count for listing, count in context.counts.items() if (word := paths.keyword_of(listing))}
    covers: dict[str, DisplayPhoto] = {}
    for word in sorted(counts, key=lambda word: -counts[word]):
        best = photo_tiles.get_range(context.manifest, paths.keyword(word), "", paths.NEWEST, COVER_CHOICES)
        if unused := [
            found for tile in best if (found := DisplayPhoto(*tile.picture)) not in covers.values()
        ]:
            covers[word] = max(unused, key=lambda picture: picture.is_landscape)
        if len(covers) == COVERS:
            break
    return RenderedFiles(context.page("photos/keywords.html", paths.KEYWORDS, counts=counts, covers=covers))
