"""The record of each run."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from newsblaster.store.archive import Archive, parse_json_columns, to_timestamp


@dataclass(frozen=True)
class StoredRun:
    command: str
    started: str
    finished: str | None  # None while it runs, and for good if it was killed
    error: str | None
    account: dict[str, Any]


def start(archive: Archive, command: str, now: datetime) -> int:
    [run] = archive.column(
        "INSERT INTO runs (command, started) VALUES (?, ?) RETURNING id", command, to_timestamp(now)
    )
    return int(run)


def finish(archive: Archive, run: int, account: dict[str, Any], error: str | None) -> None:
    archive.db.execute(
        "UPDATE runs SET finished = ?, account = ?, error = ? WHERE id = ?",
        (to_timestamp(datetime.now(UTC)), json.dumps(account), error, run),
    )


def get_recent(archive: Archive, count: int) -> list[StoredRun]:
    query = "SELECT command, started, finished, error, account FROM runs ORDER BY id DESC LIMIT ?"
    return [StoredRun(**parse_json_columns(row, "account")) for row in archive.db.execute(query, (count,))]


def get_last_success(archive: Archive, command: str, now: datetime) -> datetime:
    """When its last successful run began, or 1970. One that a wrong clock dated in the future is none."""
    query = """SELECT started FROM runs
        WHERE command = ? AND started <= ? AND finished NOTNULL AND error ISNULL ORDER BY id DESC"""
    return datetime.fromisoformat(archive.value(query, command, to_timestamp(now)) or "1970-01-01T00:00Z")
