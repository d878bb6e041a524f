"""Each keyword's photos, best first, and the index of keywords."""

from newsblaster.site import paths
from newsblaster.site.listings import spans
from newsblaster.site.pictures import Picture
from newsblaster.site.press import Press, Sheets
from newsblaster.store.reading import catalogue

COVERS = 12
COVER_CHOICES = 8


def keyword(press: Press, key: str) -> Sheets:
    listing, cut = key.split()
    if listing not in press.counts or (span := spans(press.ledger, listing).get(cut)) is None:
        return Sheets()
    tiles = catalogue.tiles(press.ledger, listing, span.older, cut)
    return Sheets(
        press.page(
            "photos/keyword.html",
            paths.grid(listing, cut),
            listing=listing,
            word=paths.keyword_of(listing),
            tiles=[(Picture(*tile.picture), tile.listings) for tile in tiles],
            span=span,
            count=press.counts[listing] if cut == paths.NEWEST else None,
        )
    )


def keyword_index(press: Press, _: str) -> Sheets:
    counts = {word: count for listing, count in press.counts.items() if (word := paths.keyword_of(listing))}
    covers: dict[str, Picture] = {}
    for word in sorted(counts, key=lambda word: -counts[word]):
        best = catalogue.tiles(press.ledger, paths.keyword(word), "", paths.NEWEST, COVER_CHOICES)
        if unused := [found for tile in best if (found := Picture(*tile.picture)) not in covers.values()]:
            covers[word] = max(unused, key=lambda picture: picture.is_landscape)
        if len(covers) == COVERS:
            break
    return Sheets(press.page("photos/keywords.html", paths.KEYWORDS, counts=counts, covers=covers))
