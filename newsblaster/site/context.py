"""What the parts of one publishing share."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from jinja2 import Environment

from newsblaster.config import Config
from newsblaster.site import paths
from newsblaster.site.display_photos import DisplayPhoto, first_captioned
from newsblaster.site.templating import create_environment, render_template
from newsblaster.store import articles, editions, photo_appearances
from newsblaster.store.archive import Archive
from newsblaster.store.manifest import photo_tiles
from newsblaster.store.manifest.database import BuildManifest
from newsblaster.store.photo_appearances import Appearance

SHARP_WIDTH = 600


@dataclass
class RenderedFiles:
    """What a unit comes to: its files, and the stories, photos and editions that they name."""

    files: dict[str, bytes | Path] = field(default_factory=dict)
    mentions: set[str] = field(default_factory=set)


@dataclass
class RenderContext:
    config: Config
    archive: Archive
    manifest: BuildManifest

    @cached_property
    def templates(self) -> Environment:
        return create_environment(self.config)

    @cached_property
    def editions(self) -> list[str]:
        return editions.get_dates(self.archive)

    @cached_property
    def outlets(self) -> dict[str, str]:
        """Their names, by slug."""
        return {paths.slug(name): name for name in articles.get_outlets(self.archive)}

    @cached_property
    def counts(self) -> dict[str, int]:
        """The photos in each listing, once the catalogue is up to date."""
        return photo_tiles.count_by_listing(self.manifest)

    def local(self, time: str) -> datetime:
        return datetime.fromisoformat(time).astimezone(self.config.schedule.zone)

    def fill(self, template: str, path: str, /, **values: Any) -> bytes:
        return render_template(self.templates, template, path, values)

    def page(self, template: str, path: str, /, **values: Any) -> dict[str, bytes | Path]:
        return {path: self.fill(template, path, **values)}

    def picture(self, photo: str) -> DisplayPhoto | None:
        tile = photo_tiles.get(self.manifest, photo)
        return DisplayPhoto(*tile.picture) if tile else None

    def pictures_in(self, story: int, edition: str | None = None) -> list[DisplayPhoto]:
        """A story's photos up to an edition, best first, each as the story's own outlets ran it."""
        runs: defaultdict[str, list[Appearance]] = defaultdict(list)
        for appearance in photo_appearances.get_by_story(self.archive, story):
            if edition is None or appearance.edition <= edition:
                runs[appearance.photo].append(appearance)
        found = [p.as_in(first_captioned(ran)) for photo, ran in runs.items() if (p := self.picture(photo))]
        return sorted(found, key=lambda picture: _merit(picture, runs[picture.id]), reverse=True)


def _merit(picture: DisplayPhoto, runs: list[Appearance]) -> tuple[object, ...]:
    """The best photo is the one that most editors put at the top of their article."""
    return (
        max(run.edition for run in runs),
        len({run.outlet for run in runs if run.position == 0}),
        picture.is_landscape,
        picture.has_large and picture.width >= SHARP_WIDTH,
        bool(picture.caption),
    )
