"""The [notify] and [follow] tables, which say where messages go, and which subjects the owner follows."""

import hashlib
import re
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from newsblaster.config.table import Table
from newsblaster.config.values import OneOrMore, Secret
from newsblaster.formats.search_words import split_search_words
from newsblaster.identifiers import slug

PUBLIC_START = re.compile(r"^(?:\w+://|\$\{\w+\})")  # the scheme, or a variable's name
SECOND_URL = re.compile(r"[,\s]\w+://|,\s+\$\{")


def _apprise_url(url: Secret) -> Secret:
    if not PUBLIC_START.match(url.get_secret_value()):
        raise ValueError(
            'this is neither an Apprise URL, such as "ntfys://ntfy.sh/topic", nor "${VARIABLE}".'
        )
    if SECOND_URL.search(url.get_secret_value()):  # the first service would be sent the second's secret
        raise ValueError('give each URL quotes of its own: ["first", "second"].')
    return url


def _unambiguous_list(subjects: object) -> object:
    if isinstance(subjects, str) and re.search(r"[,;]", subjects):
        raise ValueError(
            f'"{subjects}" may be one subject or several. Write a list: ["one", "two"] or ["Paris, Texas"].'
        )
    return subjects


def _distinct_subjects(subjects: tuple[str, ...]) -> tuple[str, ...]:
    by_slug: dict[str, str] = {}
    for subject in subjects:
        if not split_search_words(subject):
            raise ValueError(f'"{subject}" needs a letter or a digit.')
        if (earlier := by_slug.setdefault(slug(subject), subject)) != subject:
            raise ValueError(f'"{earlier}" and "{subject}" are the same subject. Keep one.')
    return tuple(by_slug.values())


Subjects = Annotated[
    tuple[str, ...], OneOrMore, BeforeValidator(_unambiguous_list), AfterValidator(_distinct_subjects)
]


class Destination(NamedTuple):
    key: str  # of the URL as the config has it, so that a new password in the environment changes nothing
    label: str  # for messages to the owner, with no secret in it
    url: Secret


class NotifySettings(Table):
    urls: Annotated[tuple[Annotated[Secret, AfterValidator(_apprise_url)], ...], OneOrMore] = ()
    digest: bool = True
    top_stories: int = Field(6, ge=0, le=50)
    alerts: bool = True

    @property
    def destinations(self) -> list[Destination]:
        found: dict[str, Destination] = {}
        for number, url in enumerate(self.urls, 1):
            typed = url.get_secret_value()
            key, [start] = hashlib.sha256(typed.encode()).hexdigest()[:12], PUBLIC_START.findall(typed)
            found.setdefault(key, Destination(key, f"notify.urls[{number}] ({start})", url))
        return list(found.values())


class FollowSettings(Table):
    words: Subjects = ()
    people: Subjects = ()
    places: Subjects = ()
    outlets: Subjects = ()
