"""A photo as pages show it."""

from collections.abc import Sequence
from typing import NamedTuple

from newsblaster.site import paths
from newsblaster.site.assets import RATIOS
from newsblaster.site.quotes import shorten, snippet_limit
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

    def with_attribution(self, appearance: Appearance) -> "DisplayPhoto":
        """Returns this photo with the caption, credit and link of one article."""
        return self.attributed(attribution_of(appearance))

    def attributed(self, attribution: Sequence[str]) -> "DisplayPhoto":
        return DisplayPhoto(*self[:6], *attribution)


def build_display_photo(photo: StoredPhoto, appearances: Sequence[Appearance], date: str) -> DisplayPhoto:
    """Allows a large thumbnail only if every outlet does, since the stored copy may be any outlet's."""
    has_large = all(appearance.large_preview for appearance in appearances)
    return DisplayPhoto(*photo, has_large, date, *attribution_of(first_captioned(appearances)))


def first_captioned(appearances: Sequence[Appearance]) -> Appearance:
    return next((appearance for appearance in appearances if caption_of(appearance)), appearances[0])


def caption_of(appearance: Appearance, max_length: int = MAX_CAPTION_LENGTH) -> str:
    return shorten(appearance.caption, snippet_limit(appearance.max_snippet, max_length))


def attribution_of(appearance: Appearance) -> tuple[str, str, str, str, str]:
    credit = shorten(appearance.credit, MAX_CREDIT_LENGTH)
    caption = caption_of(appearance, MAX_BRIEF_CAPTION_LENGTH)
    return caption, credit, appearance.outlet, appearance.url, appearance.language
