"""The record of each run."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from newsblaster.store.archive import Archive, as_text, with_json


@dataclass(frozen=True)
class Run:
    command: str
    started: str
    finished: str | None  # None while it runs, and for good if it was killed
    error: str | None
    account: dict[str, Any]


def start(archive: Archive, command: str, now: datetime) -> int:
    [run] = archive.column(
        "INSERT INTO runs (command, started) VALUES (?, ?) RETURNING id", command, as_text(now)
    )
    return int(run)


def finish(archive: Archive, run: int, account: dict[str, Any], error: str | None) -> None:
    archive.db.execute(
        "UPDATE runs SET finished = ?, account = ?, error = ? WHERE id = ?",
        (as_text(datetime.now(UTC)), json.dumps(account), error, run),
    )


def recent(archive: Archive, count: int) -> list[Run]:
    query = "SELECT command, started, finished, error, account FROM runs ORDER BY id DESC LIMIT ?"
    return [Run(**with_json(row, "account")) for row in archive.db.execute(query, (count,))]


def last_success(archive: Archive, command: str, now: datetime) -> datetime:
    """When its last successful run began, or 1970. One that a wrong clock dated in the future is none."""
    query = """SELECT started FROM runs
        WHERE command = ? AND started <= ? AND finished NOTNULL AND error ISNULL ORDER BY id DESC"""
    return datetime.fromisoformat(archive.value(query, command, as_text(now)) or "1970-01-01T00:00Z")
