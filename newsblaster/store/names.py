"""Effective names: the people, places and credits that were found, overridden by the editor's corrections.

A correction is a label on a photo. Its task is, for example, "missing-person" or "wrong-agency".
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from anyascii import anyascii

from newsblaster.identifiers import slug
from newsblaster.store import changes
from newsblaster.store.archive import Archive, to_json_array
from newsblaster.store.items import article_id, subject_of
from pipeline.names.identity import person_key

KINDS = PERSON, PLACE, COUNTRY, PHOTOGRAPHER, AGENCY = "person", "place", "country", "photographer", "agency"
MISSING, WRONG = "missing", "wrong"
TASKS = {f"{fault}-{kind}": f"{fault.title()} {kind}" for fault in (MISSING, WRONG) for kind in KINDS}
MISSING_COUNTRY = f"{MISSING}-{COUNTRY}"
MAX_LENGTH = 80


class Name(NamedTuple):
    kind: str
    key: str  # equal for the spellings of one name: a URL slug, or a country's ISO code
    name: str
    accepted: bool = False  # whether the editor added or confirmed the name


def make(kind: str, text: str) -> Name:
    """Returns a name with its key. The text of a country is its ISO code."""
    if kind == COUNTRY:
        return Name(kind, text, _country_names().get(text, text))
    words = person_key(text) if kind in (PERSON, PHOTOGRAPHER) else anyascii(text)
    return Name(kind, slug(words or text), text)


def find_country_code(english_name: str) -> str | None:
    return next((code for code, name in _country_names().items() if name == english_name), None)


@cache
def _country_names() -> dict[str, str]:
    from babel import Locale

    return {code: name for code, name in Locale("en").territories.items() if code.isalpha() and code != "ZZ"}


def from_label(task: str, label: str) -> Name:
    """Returns the name that a correction is about."""
    return make(task.partition("-")[2], label)._replace(accepted=True)


def save(archive: Archive, item: str, found: Iterable[Name]) -> None:
    """Replaces the names that were found for an item, and logs the change if there is one."""
    new = {(name.kind, name.key): name for name in found}.values()
    if set(new) == set(_get_found(archive, item)):
        return
    archive.db.execute("DELETE FROM names WHERE item = ?", (item,))
    rows = ((item, name.kind, name.key, name.name) for name in new)
    archive.db.executemany("INSERT INTO names (item, kind, key, name) VALUES (?, ?, ?, ?)", rows)
    if subject_of(item) == "photo":
        changes.add(archive, "photo", [item])
    else:
        query = "SELECT story FROM articles WHERE id = ? AND story NOTNULL"
        changes.add(archive, "story", archive.column(query, article_id(item)))


def get_effective(archive: Archive, item: str) -> list[Name]:
    """Returns the names of a photo or an article, by kind and key. A photo has one country at most."""
    effective = {(name.kind, name.key): name for name in _get_found(archive, item)}
    for _, task, label in get_corrections(archive, [item]):
        name = from_label(task, label)
        if task.startswith(WRONG):
            effective.pop((name.kind, name.key), None)
            continue
        if name.kind == COUNTRY:
            effective = {key: other for key, other in effective.items() if other.kind != COUNTRY}
        effective[name.kind, name.key] = name
    return sorted(effective.values(), key=lambda name: (KINDS.index(name.kind), name.key))


def get_corrections(archive: Archive, photos: Collection[str] | None = None) -> list[tuple[str, str, str]]:
    """Returns the editor's latest decision on each name of a photo as (item, task, label), oldest first."""
    condition = "task" if photos is None else "item IN (SELECT value FROM json_each(:photos)) AND +task"
    rows = archive.db.execute(
        f"""SELECT item, task, label FROM labels WHERE {condition} IN (SELECT value FROM json_each(:tasks))
        AND status = 'accepted' ORDER BY decided DESC, id DESC""",
        {"photos": to_json_array(photos or ()), "tasks": to_json_array(TASKS)},
    )
    latest: dict[tuple[str, ...], tuple[str, str, str]] = {}
    located = set()  # the photos that a later decision gives a country
    for item, task, label in rows:
        name = from_label(task, label)
        if task == MISSING_COUNTRY and item in located:
            continue
        latest.setdefault((item, name.kind, name.key), (item, task, label))
        if latest[item, name.kind, name.key][1] == MISSING_COUNTRY:
            located.add(item)
    return list(reversed(latest.values()))


def mark_corrected(archive: Archive, photos: Collection[str]) -> None:
    """Has photos published and indexed again. The update sets off the trigger that makes a revision."""
    changes.add(archive, "photo", photos)
    archive.db.executemany("UPDATE photos SET file = file WHERE id = ?", ((photo,) for photo in photos))
    copy_added_to_images(archive, photos)


def copy_added_to_images(archive: Archive, photos: Collection[str] | None = None) -> None:
    """Writes the names that the editor added beside each of a photo's captions, where search reads them."""
    added: defaultdict[str, list[str]] = defaultdict(list, {photo: [] for photo in photos or ()})
    for photo, task, label in get_corrections(archive, photos):
        if task.startswith(MISSING):
            added[photo].append(from_label(task, label).name)
    archive.db.executemany(
        "UPDATE images SET added_names = :names WHERE photo = :photo AND added_names != :names",
        ({"photo": photo, "names": ", ".join(found)} for photo, found in added.items()),
    )


def get_spelling(archive: Archive, kind: str, key: str) -> str:
    """Returns a name's most common spelling, or the editor's if no text has it."""
    query = "SELECT name FROM names WHERE kind = ? AND key = ? GROUP BY name ORDER BY count(*) DESC, name"
    if spelling := archive.value(query, kind, key):
        return str(spelling)
    return next((name.name for _, name in _get_added(archive, kind) if name.key == key), key)


def get_by_story(archive: Archive, story: int) -> defaultdict[int, list[Name]]:
    """Returns the names of a story's articles, by article."""
    query = """SELECT id, kind, key, name FROM articles CROSS JOIN names ON item = 'a' || id
        WHERE story = ? ORDER BY id, kind, key"""
    found = defaultdict(list)
    for article, *name in archive.db.execute(query, (story,)):
        found[article].append(Name(*name))
    return found


def iterate_photo_ids(archive: Archive, kind: str, key: str) -> Iterator[str]:
    """Yields the photos that have a name, newest first."""
    query = """SELECT id FROM photos WHERE id IN (
            SELECT item FROM names WHERE kind = ? AND key = ? AND item GLOB 'p*'
            UNION SELECT value FROM json_each(?)
        ) ORDER BY first_seen DESC, id"""
    added = (photo for photo, name in _get_added(archive, kind) if name.key == key)
    for photo in archive.column(query, kind, key, to_json_array(added)):
        if any((name.kind, name.key) == (kind, key) for name in get_effective(archive, photo)):
            yield photo


def _get_found(archive: Archive, item: str) -> list[Name]:
    rows = archive.db.execute("SELECT kind, key, name FROM names WHERE item = ?", (item,))
    return [Name(*row) for row in rows]


def _get_added(archive: Archive, kind: str) -> list[tuple[str, Name]]:
    """Returns each name of a kind that the editor has ever added, with its photo."""
    query = "SELECT item, task, label FROM labels WHERE task = ? AND status = 'accepted' ORDER BY id"
    rows = archive.db.execute(query, (f"{MISSING}-{kind}",))
    return [(photo, from_label(task, label)) for photo, task, label in rows]
