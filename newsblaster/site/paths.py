"""The path of every file, relative to the site's root.

Templates get this module as `paths`, so every name in it is public. A listing is a sorted set of photos
with pages of its own, such as "event/crime". Built-in listings and labels have a hyphen in their names,
which a user's ids never do.
"""

from typing import Literal

from newsblaster import identifiers
from newsblaster.store import disk

FRONT = "index.html"
STAMP = disk.STAMP
NO_SERVER = "assets/no-server.css"
KEYWORDS = "photos/keywords.html"
NAMES = "names.html"
EDITIONS_FEED = "editions/feed.xml"
THEMES = "themes.html"
HEADLINES = "headlines.html"
FOLLOWING = "following.html"
SETTINGS = "settings.html"
OFFLINE = "offline.json"
SERVICE_WORKER = "service-worker.js"  # at the root, since it may serve only its own folder
APP_MANIFEST = "assets/manifest.webmanifest"
APP_ICONS = {192: "assets/icon-192.png", 512: "assets/icon-512.png"}

UNSURE = "not-sure"
MORE_NEWS = "more-news"  # the stories whose section is in doubt

ALL_PHOTOS = "all-photos"
BY_OUTLET = "by-outlet"
BY_MONTH = "by-month"
BY_KEYWORD = "by-keyword"
BY_PERSON = "by-person"
BY_COUNTRY = "by-country"
BY_PHOTOGRAPHER = "by-photographer"
BY_AGENCY = "by-agency"
NAME_GROUPS = {
    "person": BY_PERSON,
    "country": BY_COUNTRY,
    "photographer": BY_PHOTOGRAPHER,
    "agency": BY_AGENCY,
}
NEWEST = "~"  # the page boundary of a listing's first page, which is above every sort key

LONGEST_SLUG = identifiers.MAX_SLUG_LENGTH
slug = identifiers.slug


def story(number: int) -> str:
    return f"story/{number}.html"


def day_anchor(day: str) -> str:
    """Returns the id of a day's entry in a story's timeline."""
    return f"day-{day}"


def photo(photo_id: str) -> str:
    return f"photo/{photo_id}.html"


def picture(photo_id: str, size: Literal["small", "large"]) -> str:
    """Returns the path of a photo's thumbnail."""
    return f"pictures/{photo_id[1:3]}/{photo_id}-{size}.webp"


def edition(date: str) -> str:
    """Returns an edition's folder, which has the same pages as the root has for the latest edition."""
    return f"editions/{date}/"


def section(label: str, page: int = 1) -> str:
    return f"sections/{label}{'' if page == 1 else f'-{page}'}.html"


def feed(label: str = "") -> str:
    return f"sections/{label}.xml" if label else "feed.xml"


def subject_feed(kind: str, text: str) -> str:
    """Returns the path of the feed of a word, a person, a place or an outlet that the config follows."""
    return f"follow/{kind}/{slug(text)}.xml"


def following_part(number: int) -> str:
    """Returns the path of a part of the latest edition's cards, which the Following page fetches."""
    return f"sections/following/{number}.html"


def grid_folder(listing: str) -> str:
    return "photos/" if listing == ALL_PHOTOS else f"photos/{listing}/"


def grid(listing: str = ALL_PHOTOS, cut: str = NEWEST) -> str:
    """Returns the path of the page of a listing whose page boundary is `cut`."""
    return f"{grid_folder(listing)}{'index' if cut == NEWEST else cut}.html"


def keyword(word: str) -> str:
    """Returns a keyword's listing. A keyword has only letters, digits, spaces and hyphens."""
    return f"{BY_KEYWORD}/{word.replace(' ', '_')}"


def keyword_of(listing: str) -> str | None:
    group, _, key = listing.partition("/")
    return key.replace("_", " ") if group == BY_KEYWORD else None


def name_listing(kind: str, key: str) -> str:
    """Returns the listing of the photos that have a name, whose kind is one of `NAME_GROUPS`."""
    return f"{NAME_GROUPS[kind]}/{key}"


def name_list(kind: str, page: int = 1) -> str:
    """Returns the path of a page of the names of one kind that have a grid."""
    return f"photos/{NAME_GROUPS[kind]}{'' if page == 1 else f'-{page}'}.html"


def name(kind: str, key: str) -> str:
    """Returns the path of a person's or a place's page."""
    return f"{kind}/{key}.html"


def subject(name_page: str) -> str:
    """Returns what readers follow or mute a name by: "person/KEY.html" gives "person:KEY"."""
    return name_page.removesuffix(".html").replace("/", ":", 1)


def root_from(page: str) -> str:
    return "../" * page.count("/")
