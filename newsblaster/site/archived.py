"""Renders the stories, photos and editions that are older than `site.days`, for the server to send."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from newsblaster.site.context import RenderContext
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.pages.editions import render_edition
from newsblaster.site.pages.photo import list_thumbnails, render_photo
from newsblaster.site.pages.story import render_story
from newsblaster.site.tiles import build_tile
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import BuildTarget
from newsblaster.store.window import Window

TARGET_PATHS = {
    "story": re.compile(r"story/([1-9][0-9]{0,17})\.html"),
    "photo": re.compile(r"photo/(p[0-9a-f]+)\.html"),
    "picture": re.compile(r"pictures/[0-9a-f]{2}/(p[0-9a-f]+)-(?:small|large)\.webp"),
    "edition": re.compile(r"editions/([0-9]{4}-[0-9]{2}-[0-9]{2})/.+\.(?:html|json)"),
}


@dataclass
class ArchiveContext(RenderContext):
    """Links to every story, photo and edition, but only to the grids and names that the site has now."""

    _photos: dict[str, DisplayPhoto | None] = field(default_factory=dict)

    @cached_property
    def window(self) -> Window:
        return Window()

    def has_grid(self, listing: str) -> bool:
        return bool(photo_tiles.get_photo_ids(self.manifest, listing, 1))

    def get_photo(self, photo: str) -> DisplayPhoto | None:
        if photo not in self._photos:
            tile = photo_tiles.get(self.manifest, photo) or build_tile(self, photo)
            self._photos[photo] = DisplayPhoto(*tile.display_photo) if tile else None
        return self._photos[photo]


def find_target(path: str) -> BuildTarget | None:
    """Returns what must be rendered to have the file at a path, if the archive can have such a file."""
    matches = ((kind, pattern.fullmatch(path)) for kind, pattern in TARGET_PATHS.items())
    return next((BuildTarget(kind, match[1]) for kind, match in matches if match), None)


def render_target(context: ArchiveContext, target: BuildTarget) -> dict[str, bytes | Path]:
    if target.kind == "picture":
        return list_thumbnails(context, photo) if (photo := context.get_photo(target.key)) else {}
    renderers = {"story": render_story, "photo": render_photo, "edition": render_edition}
    return renderers[target.kind](context, target.key).files
