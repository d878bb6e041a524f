"""Opens the archive, and brings it up to this release's format."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from newsblaster.errors import ArchiveError
from newsblaster.store import read_only

DATABASE = "archive.sqlite3"
TEMPORARY = ""  # SQLite's name for a database on disk that is deleted when it is closed
BUSY_TIMEOUT = 60  # seconds to wait for another writer
MIN_SQLITE = (3, 35)  # for RETURNING
MIGRATIONS = sorted((files(__package__) / "migrations").iterdir(), key=lambda script: script.name)


@dataclass(frozen=True)
class Archive:
    folder: Path
    db: sqlite3.Connection
    is_read_only: bool = False

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once, since a reader that upgrades later fails without waiting."""
        if self.db.in_transaction:
            yield
            return
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, parameters)]

    def value(self, query: str, *parameters: object) -> Any:
        row = self.db.execute(query, parameters).fetchone()
        return row[0] if row else None

    def thumbnail(self, file: str, size: Literal["small", "large"]) -> Path:
        return self.folder / "photos" / file[:2] / f"{file}-{size}.webp"


def thumbnail_key(path: Path) -> str:
    return path.name.partition("-")[0]


@contextmanager
def open_archive(folder: Path, prepare: Callable[[Archive], None] = lambda _: None) -> Iterator[Archive]:
    """Opens the archive in a folder, creating or migrating it as needed, and then calls `prepare`.

    If either must write to a read-only archive, a temporary copy stands in for it.
    """
    if sqlite3.sqlite_version_info < MIN_SQLITE:
        raise ArchiveError(
            f"Newsblaster needs SQLite {'.'.join(map(str, MIN_SQLITE))} or later, but this Python has "
            f"{sqlite3.sqlite_version}. Install it with a newer Python, such as uv's own: "
            "`uv tool install --managed-python .` Nothing was changed."
        )
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with _open_prepared(folder, prepare) as archive:
            yield archive
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        if read_only.is_refused_write(error):
            raise ArchiveError(f"The archive in {folder} is read-only, so nothing was changed.") from error
        hint = "; is the disk full?" if "disk I/O" in str(error) else "."
        raise ArchiveError(f"The archive {folder / DATABASE} cannot be used: {error}{hint}") from error


@contextmanager
def _open_prepared(folder: Path, prepare: Callable[[Archive], None]) -> Iterator[Archive]:
    is_read_only = read_only.is_read_only(folder / DATABASE)
    with ExitStack() as stack:

        def open_database(db: sqlite3.Connection) -> Archive:
            _migrate(archive := Archive(folder, db, is_read_only))
            prepare(archive)
            db.execute(f"PRAGMA query_only = {is_read_only}")  # or a change to a copy would be lost unnoticed
            return archive

        uri = is_read_only and stack.enter_context(read_only.readable_uri(folder / DATABASE))
        db = stack.enter_context(closing(_connect_to(uri) if uri else connect(folder)))
        try:
            archive = open_database(db)
        except sqlite3.OperationalError as error:
            if not (is_read_only and read_only.is_refused_write(error)):
                raise
            db.backup(copy := stack.enter_context(closing(_connect_to(TEMPORARY))))
            archive = open_database(copy)
        yield archive


def connect(folder: Path) -> sqlite3.Connection:
    return _connect_to((folder / DATABASE).absolute().as_uri())


def _connect_to(uri: str) -> sqlite3.Connection:
    db = sqlite3.connect(uri, uri=True, timeout=BUSY_TIMEOUT, isolation_level=None, check_same_thread=False)
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA foreign_keys = ON")
    return db


def to_timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def to_json_array(values: Iterable[object]) -> str:
    """Packs any number of values into one parameter for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps(list(values))


def parse_json_columns(row: sqlite3.Row, *columns: str) -> dict[str, Any]:
    """Returns a row as a dict, with the named columns parsed as JSON."""
    return dict(row) | {column: json.loads(row[column]) for column in columns}


def _migrate(archive: Archive) -> None:
    def version() -> int:
        return int(archive.value("PRAGMA user_version"))

    if version() > len(MIGRATIONS):
        raise ArchiveError(
            f"The archive in {archive.folder} has format {version()}, from a newer Newsblaster; this one "
            f"reads formats up to {len(MIGRATIONS)}. Upgrade Newsblaster. Nothing was changed."
        )
    if version() == len(MIGRATIONS):
        return
    archive.db.execute("PRAGMA journal_mode = WAL")
    with archive.transaction():
        for script in MIGRATIONS[version() :]:  # read again: another process may have migrated
            for statement in _statements(script.read_text("utf-8")):
                archive.db.execute(statement)
        archive.db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(script: str) -> Iterator[str]:
    """Splits a script, since `executescript` would commit the migration's transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


@contextmanager
def snapshot(archive: Archive) -> Iterator[None]:
    with archive.db:
        archive.db.execute("BEGIN DEFERRED")
        yield


IS_CLASSIFIED = "EXISTS (SELECT 1 FROM effective_labels WHERE item = CAST({} AS TEXT))"
