"""A photo as pages show it."""

from collections.abc import Sequence
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.assets import RATIOS
from newsblaster.site.quotes import shorten, snippet_limit
from newsblaster.store.photo_appearances import Appearance
from newsblaster.store.photos import StoredPhoto

LONGEST_CAPTION = 600
BRIEF_CAPTION = 160
LONGEST_CREDIT = 80


class DisplayPhoto(NamedTuple):
    id: str
    file: str
    width: int
    height: int
    has_large: bool
    date: str
    # As one of them ran it:
    caption: str
    credit: str
    outlet: str
    url: str

    @property
    def page(self) -> str:
        return paths.photo(self.id)

    @property
    def small(self) -> str:
        return paths.picture(self.id, "small")

    @property
    def large(self) -> str:
        """The largest that its publishers allow."""
        return paths.picture(self.id, "large") if self.has_large else self.small

    @property
    def ratio(self) -> int:
        nearest = round(100 * self.width / self.height / RATIOS.step) * RATIOS.step
        return min(max(nearest, RATIOS[0]), RATIOS[-1])

    @property
    def is_landscape(self) -> bool:
        """Whether it fills a card's frame with so little cropping that no head is lost."""
        return 130 <= self.ratio <= 190

    def as_in(self, appearance: Appearance) -> "DisplayPhoto":
        return DisplayPhoto(*self[:6], *_attribution(appearance))


def build_display_photo(photo: StoredPhoto, appearances: Sequence[Appearance], date: str) -> DisplayPhoto:
    """Which outlet's copy we hold is not known, so a large one needs the leave of them all."""
    has_large = all(appearance.large_preview for appearance in appearances)
    return DisplayPhoto(*photo, has_large, date, *_attribution(first_captioned(appearances)))


def first_captioned(appearances: Sequence[Appearance]) -> Appearance:
    return next((appearance for appearance in appearances if caption_of(appearance)), appearances[0])


def caption_of(appearance: Appearance, most: int = LONGEST_CAPTION) -> str:
    return shorten(appearance.caption, snippet_limit(appearance.max_snippet, most))


def _attribution(appearance: Appearance) -> tuple[str, str, str, str]:
    credit = shorten(appearance.credit, LONGEST_CREDIT)
    return caption_of(appearance, BRIEF_CAPTION), credit, appearance.outlet, appearance.url
