"""A photo as pages show it."""

from collections.abc import Sequence
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.assets import RATIOS
from newsblaster.site.quotes import first_by_outlet, shorten, snippet_limit
from newsblaster.store.photo_appearances import Appearance
from newsblaster.store.photos import StoredPhoto

MAX_CAPTION_LENGTH = 600
MAX_BRIEF_CAPTION_LENGTH = 160
MAX_CREDIT_LENGTH = 80


class DisplayPhoto(NamedTuple):
    id: str
    file: str
    width: int
    height: int
    has_large: bool
    date: str
    # These five come from one of the articles that used the photo.
    caption: str
    credit: str
    outlet: str
    url: str
    language: str = ""
    other_attributions: Sequence[Sequence[str]] = ()  # those five, of each other outlet that used it
    subjects: Sequence[str] = ()

    @property
    def page(self) -> str:
        return paths.photo(self.id)

    @property
    def small(self) -> str:
        return paths.picture(self.id, "small")

    @property
    def large(self) -> str:
        """The path of the largest thumbnail that the photo's publishers allow."""
        return paths.picture(self.id, "large") if self.has_large else self.small

    @property
    def ratio(self) -> int:
        nearest = round(100 * self.width / self.height / RATIOS.step) * RATIOS.step
        return min(max(nearest, RATIOS[0]), RATIOS[-1])

    @property
    def is_landscape(self) -> bool:
        """Whether the photo fills a card's frame with so little cropping that no head is lost."""
        return 130 <= self.ratio <= 190

    @property
    def alternatives(self) -> list["DisplayPhoto"]:
        """The photo as each of its outlets ran it."""
        return [self, *map(self.attributed, self.other_attributions)]

    def as_used_in(self, appearances: Sequence[Appearance]) -> "DisplayPhoto":
        """Returns this photo with the captions, credits and links of some articles."""
        first, *others = map(attribution_of, best_by_outlet(appearances))
        return self.attributed(first)._replace(other_attributions=list(map(list, others)))

    def attributed(self, attribution: Sequence[str]) -> "DisplayPhoto":
        """Returns this photo as one outlet ran it."""
        return DisplayPhoto(*self[:6], *attribution)._replace(subjects=self.subjects)


def build_display_photo(
    photo: StoredPhoto, appearances: Sequence[Appearance], date: str, subjects: list[str]
) -> DisplayPhoto:
    """Allows a large thumbnail only if every outlet does, since the stored copy may be any outlet's."""
    has_large = all(appearance.large_preview for appearance in appearances)
    return DisplayPhoto(*photo, has_large, date, "", "", "", "", subjects=subjects).as_used_in(appearances)


def best_by_outlet(appearances: Sequence[Appearance]) -> list[Appearance]:
    """Returns each outlet's first appearance with a caption, and then the first of the other outlets."""
    captioned_first = sorted(appearances, key=lambda appearance: not caption_of(appearance))
    return first_by_outlet(captioned_first, lambda appearance: appearance.outlet)


def caption_of(appearance: Appearance, max_length: int = MAX_CAPTION_LENGTH) -> str:
    return shorten(appearance.caption, snippet_limit(appearance.max_snippet, max_length))


def attribution_of(appearance: Appearance) -> tuple[str, str, str, str, str]:
    credit = shorten(appearance.credit, MAX_CREDIT_LENGTH)
    caption = caption_of(appearance, MAX_BRIEF_CAPTION_LENGTH)
    return caption, credit, appearance.outlet, appearance.url, appearance.language
