"""The input and the output of every renderer."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from jinja2 import Environment

from newsblaster.config import Config
from newsblaster.site import paths
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.templating import create_environment, render_template
from newsblaster.site.translations import Translator, get_translator
from newsblaster.store import articles, editions, photo_appearances
from newsblaster.store.archive import Archive
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import BuildManifest
from newsblaster.store.photo_appearances import Appearance

MIN_SHARP_WIDTH = 600


@dataclass
class RenderedFiles:
    """A build target's files by path, and the stories, photos and editions that they depend on."""

    files: dict[str, bytes | Path] = field(default_factory=dict)
    dependencies: set[str] = field(default_factory=set)


@dataclass
class RenderContext:
    config: Config
    archive: Archive
    manifest: BuildManifest

    @cached_property
    def templates(self) -> Environment:
        return create_environment(self.config)

    @cached_property
    def translator(self) -> Translator:
        return get_translator(self.config)

    @cached_property
    def editions(self) -> list[str]:
        return editions.get_dates(self.archive)

    @cached_property
    def outlets(self) -> dict[str, str]:
        """The outlets' names, by slug."""
        return {paths.slug(name): name for name in articles.get_outlets(self.archive)}

    @cached_property
    def listing_counts(self) -> dict[str, int]:
        """The number of photos in each listing. Read it only after the tiles have been updated."""
        return photo_tiles.count_by_listing(self.manifest)

    def to_local_time(self, time: str) -> datetime:
        return datetime.fromisoformat(time).astimezone(self.config.schedule.zone)

    def to_local_day(self, known_time: str) -> str:
        """Returns the day of a time in the site's zone. A date, or a time with no zone, keeps its day."""
        return self.to_local_time(known_time).date().isoformat() if "+" in known_time else known_time[:10]

    def render(self, template: str, path: str, /, **values: Any) -> bytes:
        return render_template(self.templates, template, path, values)

    def render_page(self, template: str, path: str, /, **values: Any) -> dict[str, bytes | Path]:
        return {path: self.render(template, path, **values)}

    def get_photo(self, photo: str) -> DisplayPhoto | None:
        tile = photo_tiles.get(self.manifest, photo)
        return DisplayPhoto(*tile.display_photo) if tile else None

    def get_story_photos(self, story: int, urls: Collection[str] | None = None) -> list[DisplayPhoto]:
        """Returns the photos of a story's articles, or of those at `urls`, best first, with captions."""
        appearances: defaultdict[str, list[Appearance]] = defaultdict(list)
        for appearance in photo_appearances.get_by_story(self.archive, story):
            if urls is None or appearance.url in urls:
                appearances[appearance.photo].append(appearance)
        found = [p.as_used_in(uses) for photo, uses in appearances.items() if (p := self.get_photo(photo))]
        return sorted(found, key=lambda photo: _photo_rank(photo, appearances[photo.id]), reverse=True)


def _photo_rank(display_photo: DisplayPhoto, appearances: list[Appearance]) -> tuple[object, ...]:
    """Returns a sort key that prefers recent photos, then those that most outlets put first."""
    return (
        max(appearance.edition for appearance in appearances),
        len({appearance.outlet for appearance in appearances if appearance.position == 0}),
        display_photo.is_landscape,
        display_photo.has_large and display_photo.width >= MIN_SHARP_WIDTH,
        bool(display_photo.caption),
    )
