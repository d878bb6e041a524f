"""The [notify] and [follow] tables, which say where messages go, and which subjects the owner follows."""

from typing import Annotated

from pydantic import AfterValidator, Field

from newsblaster.config.table import Table
from newsblaster.config.values import VARIABLE, OneOrMore, Secret
from newsblaster.formats.search_words import split_search_words
from newsblaster.identifiers import slug


def _apprise_url(url: Secret) -> Secret:
    typed = url.get_secret_value()
    if "://" not in typed and not VARIABLE.match(typed):
        raise ValueError(
            'this is neither an Apprise URL, such as "ntfys://ntfy.sh/topic", nor "${VARIABLE}".'
        )
    return url


def _distinct_subjects(subjects: tuple[str, ...]) -> tuple[str, ...]:
    by_slug: dict[str, str] = {}
    for subject in subjects:
        if not split_search_words(subject):
            raise ValueError(f'"{subject}" needs a letter or a digit.')
        if (earlier := by_slug.setdefault(slug(subject), subject)) != subject:
            raise ValueError(f'"{earlier}" and "{subject}" are the same subject. Keep one.')
    return tuple(by_slug.values())


Subjects = Annotated[tuple[str, ...], OneOrMore, AfterValidator(_distinct_subjects)]


class NotifySettings(Table):
    urls: Annotated[tuple[Annotated[Secret, AfterValidator(_apprise_url)], ...], OneOrMore] = ()
    digest: bool = True
    top_stories: int = Field(6, ge=0, le=50)
    alerts: bool = True


class FollowSettings(Table):
    words: Subjects = ()
    people: Subjects = ()
    places: Subjects = ()
    outlets: Subjects = ()
