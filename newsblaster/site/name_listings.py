"""The listings of photos by person, country, photographer and agency.

Most names are on one photo only. They get no grid, which would add two files for each of them.
"""

from typing import NamedTuple

from anyascii import anyascii

from newsblaster.site import paths
from newsblaster.site.context import RenderContext
from newsblaster.site.name_links import MIN_NAMED_PHOTOS
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import BuildManifest


class NameListing(NamedTuple):
    listing: str
    key: str
    name: str
    photos: int


def is_name_listing(listing: str) -> bool:
    return listing.partition("/")[0] in paths.NAME_GROUPS.values()


def get_photos_if_few(manifest: BuildManifest, listing: str) -> list[str] | None:
    """Returns the photos of a name that has too few for a grid, or None if it has a grid."""
    photos = photo_tiles.get_photo_ids(manifest, listing, MIN_NAMED_PHOTOS)
    return photos if len(photos) < MIN_NAMED_PHOTOS else None


def has_grid(manifest: BuildManifest, listing: str) -> bool:
    return get_photos_if_few(manifest, listing) is None


def listing_name(context: RenderContext, listing: str, spelling: str) -> str:
    """Returns a country's name in the site's language, and any other name as it is spelled."""
    group, _, key = listing.partition("/")
    if group != paths.BY_COUNTRY:
        return spelling
    return str(context.translator.locale.territories.get(key, spelling))


def get_name_listings(context: RenderContext, group: str) -> list[NameListing]:
    """Returns the names of a group that have a grid, in alphabetical order."""
    found = [
        NameListing(listing, listing.partition("/")[2], listing_name(context, listing, spelling), count)
        for listing, spelling in photo_tiles.get_spellings(context.manifest, group).items()
        if (count := context.listing_counts[listing]) >= MIN_NAMED_PHOTOS
    ]
    return sorted(found, key=lambda entry: (anyascii(entry.name).casefold(), entry.key))
