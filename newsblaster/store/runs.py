"""The record of each run."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from newsblaster.store.archive import Archive, parse_json_columns, to_timestamp

# `started` is by the system clock, as the schedule is. This is the time that the run's records carry.
RUN_TIME = "coalesce(json_extract(account, '$.assumed_time'), started)"
NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class StoredRun:
    command: str
    started: str
    finished: str | None  # None while it runs, and for good if it was killed
    error: str | None
    account: dict[str, Any]  # the fields of `RunStats`, under the key that `status --json` gives them


def start(archive: Archive, command: str, now: datetime) -> int:
    [run] = archive.column(
        "INSERT INTO runs (command, started) VALUES (?, ?) RETURNING id", command, to_timestamp(now)
    )
    return int(run)


def finish(archive: Archive, run: int, stats: dict[str, Any], error: str | None) -> None:
    archive.db.execute(
        "UPDATE runs SET finished = ?, account = ?, error = ? WHERE id = ?",
        (to_timestamp(datetime.now(UTC)), json.dumps(stats), error, run),
    )


def get_recent(archive: Archive, count: int) -> list[StoredRun]:
    query = "SELECT command, started, finished, error, account FROM runs ORDER BY id DESC LIMIT ?"
    return [StoredRun(**parse_json_columns(row, "account")) for row in archive.db.execute(query, (count,))]


def get_last_success(archive: Archive, command: str, now: datetime) -> datetime:
    """Returns when a command's last successful run began, or `NEVER`. Runs in the future are ignored."""
    query = """SELECT started FROM runs
        WHERE command = ? AND started <= ? AND finished NOTNULL AND error ISNULL ORDER BY id DESC"""
    started = archive.value(query, command, to_timestamp(now))
    return datetime.fromisoformat(started) if started else NEVER


def get_first_start(archive: Archive) -> datetime | None:
    started = archive.value("SELECT started FROM runs ORDER BY id")
    return datetime.fromisoformat(started) if started else None


def get_last_time(archive: Archive) -> datetime | None:
    """Returns the time that the last finished run went by."""
    time = archive.value(f"SELECT {RUN_TIME} FROM runs WHERE finished NOTNULL ORDER BY id DESC")
    return datetime.fromisoformat(time) if time else None


def get_clock_doubt(archive: Archive) -> str:
    """Returns why the last finished run did not trust the system clock, if it did not."""
    query = "SELECT json_extract(account, '$.clock_doubt') FROM runs WHERE finished NOTNULL ORDER BY id DESC"
    return archive.value(query) or ""
