"""The input and the output of every renderer."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from jinja2 import Environment

from newsblaster.config import Config
from newsblaster.site import paths
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.lru import LruCache
from newsblaster.site.templating import create_environment, render_template
from newsblaster.site.translations import Translator, get_translator
from newsblaster.store import articles, editions, photo_appearances, stories, story_versions, window
from newsblaster.store.archive import Archive
from newsblaster.store.articles import ArticleMetadata
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import BuildManifest, BuildTarget
from newsblaster.store.photo_appearances import Appearance
from newsblaster.store.stories import StoredStory
from newsblaster.store.story_versions import StoryVersion
from newsblaster.store.window import Window

if TYPE_CHECKING:
    from newsblaster.site.cards import StoryCard

K = TypeVar("K")
V = TypeVar("V")

MIN_SHARP_WIDTH = 600
MAX_CACHED = 5000  # cards, or answers to one query; more than a usual night needs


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
    is_paused: bool = False  # for lack of space, so that no story or photo gets a new page
    cards: dict[tuple[int, str], "StoryCard | None"] = field(default_factory=dict)  # by story and edition
    version_cards: LruCache["StoryCard"] = field(default_factory=lambda: LruCache(MAX_CACHED))

    @cached_property
    def templates(self) -> Environment:
        return create_environment(self.config)

    @cached_property
    def translator(self) -> Translator:
        return get_translator(self.config)

    @cached_property
    def window(self) -> Window:
        return window.get(self.archive, self.config.site.days)

    @cached_property
    def all_editions(self) -> list[str]:
        return editions.get_dates(self.archive)

    @cached_property
    def editions(self) -> list[str]:
        """The dates of the editions that have pages."""
        return [date for date in self.all_editions if date >= self.window.first_day]

    @cached_property
    def outlets(self) -> dict[str, str]:
        """The outlets' names, by slug."""
        return {paths.slug(name): name for name in articles.get_outlets(self.archive)}

    @cached_property
    def listing_counts(self) -> dict[str, int]:
        """The number of photos in each listing. Read it only after the tiles have been updated."""
        return photo_tiles.count_by_listing(self.manifest)

    @cached_property
    def get_articles(self) -> Callable[[int], list[ArticleMetadata]]:
        """Returns the articles that a story's versions cover, oldest first."""
        return _cache(articles.get_summarized_metadata, self.archive)

    @cached_property
    def get_versions(self) -> Callable[[int], list[StoryVersion]]:
        return _cache(story_versions.get_all, self.archive)

    @cached_property
    def _get_publishable(self) -> Callable[[int], StoredStory | None]:
        return _cache(stories.get_publishable, self.archive)

    def to_local_time(self, time: str) -> datetime:
        return datetime.fromisoformat(time).astimezone(self.config.schedule.zone)

    def to_local_day(self, known_time: str) -> str:
        """Returns the day of a time in the site's zone. A date, or a time with no zone, keeps its day."""
        return self.to_local_time(known_time).date().isoformat() if "+" in known_time else known_time[:10]

    def render(self, template: str, path: str, /, **values: Any) -> bytes:
        return render_template(self.templates, template, path, values)

    def render_page(self, template: str, path: str, /, **values: Any) -> dict[str, bytes | Path]:
        return {path: self.render(template, path, **values)}

    def get_story(self, story: int) -> StoredStory | None:
        """Returns a story if it has a page. A merged story resolves to the one that absorbed it."""
        found = self._get_publishable(story)
        return found if found and self.admits_story(found.id) else None

    def has_story_page(self, story: int) -> bool:
        """Returns whether a story has a page that is more than a redirect."""
        return (found := self.get_story(story)) is not None and found.id == story

    def admits_story(self, story: int) -> bool:
        if self.is_paused and not self.manifest.get_files(BuildTarget("story", str(story))):
            return False
        return window.has_story(self.archive, self.window, story)

    def has_grid(self, listing: str) -> bool:
        """Returns whether the listing of a photo's outlet or keyword has pages. A published photo's has."""
        return True

    def get_photo(self, photo: str) -> DisplayPhoto | None:
        fields = photo_tiles.get_display_photo(self.manifest, photo)
        return DisplayPhoto(*fields) if fields else None

    def get_story_photos(self, story: int, urls: Collection[str] | None = None) -> list[DisplayPhoto]:
        """Returns the photos of a story's articles, or of those at `urls`, best first, with captions."""
        appearances: defaultdict[str, list[Appearance]] = defaultdict(list)
        for appearance in photo_appearances.get_by_story(self.archive, story):
            if urls is None or appearance.url in urls:
                appearances[appearance.photo].append(appearance)
        found = [p.as_used_in(uses) for photo, uses in appearances.items() if (p := self.get_photo(photo))]
        return sorted(found, key=lambda photo: _photo_rank(photo, appearances[photo.id]), reverse=True)


def _cache(query: Callable[[Archive, K], V], archive: Archive) -> Callable[[K], V]:
    """Keeps a query's latest answers. They stay true, since pages are rendered from a snapshot."""
    return lru_cache(MAX_CACHED)(partial(query, archive))


def _photo_rank(display_photo: DisplayPhoto, appearances: list[Appearance]) -> tuple[object, ...]:
    """Returns a sort key that prefers recent photos, then those that most outlets put first."""
    return (
        max(appearance.edition for appearance in appearances),
        len({appearance.outlet for appearance in appearances if appearance.position == 0}),
        display_photo.is_landscape,
        display_photo.has_large and display_photo.width >= MIN_SHARP_WIDTH,
        bool(display_photo.caption),
    )
