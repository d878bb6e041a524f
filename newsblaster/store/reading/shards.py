"""The ledger's copy of what can be searched, in shards of a fixed size that are indexed one by one."""

import json
from typing import Any

from newsblaster.store.reading.ledger import Ledger

SHARD_SIZE = 5000


def enter(ledger: Ledger, page: str, entry: dict[str, Any]) -> None:
    text = json.dumps(entry)
    if (known := ledger.value("SELECT entry FROM entries WHERE page = ?", page)) != text:
        query = """INSERT INTO entries (page, entry) VALUES (?1, ?2)
            ON CONFLICT DO UPDATE SET entry = ?2 RETURNING id"""
        [number] = ledger.column(query, page, text)
        _mark_stale(ledger, number, urgent=known is None)


def withdraw(ledger: Ledger, page: str) -> bool:
    """Whether the page could be found until now."""
    numbers = ledger.column("DELETE FROM entries WHERE page = ? RETURNING id", page)
    for number in numbers:
        _mark_stale(ledger, number, urgent=True)
    return bool(numbers)


def pages(ledger: Ledger) -> list[str]:
    return ledger.column("SELECT page FROM entries")


def take_stale(ledger: Ledger, reworded: int) -> list[int]:
    """Every shard that gained or lost a page, and those of the merely reworded that have waited longest."""
    return ledger.column(
        """DELETE FROM stale_shards
        WHERE urgent OR turn IN (SELECT turn FROM stale_shards WHERE NOT urgent ORDER BY turn LIMIT ?)
        RETURNING shard""",
        reworded,
    )


def entries(ledger: Ledger, shard: int) -> dict[str, dict[str, Any]]:
    query = "SELECT page, entry FROM entries WHERE id >= ?1 * ?2 AND id < (?1 + 1) * ?2"
    return {page: json.loads(entry) for page, entry in ledger.db.execute(query, (shard, SHARD_SIZE))}


def filled(ledger: Ledger) -> list[int]:
    """Newest first."""
    return ledger.column("SELECT DISTINCT id / ? AS shard FROM entries ORDER BY shard DESC", SHARD_SIZE)


def _mark_stale(ledger: Ledger, entry: int, urgent: bool) -> None:
    ledger.db.execute(
        """INSERT INTO stale_shards (shard, urgent) VALUES (?1, ?2)
        ON CONFLICT DO UPDATE SET urgent = max(urgent, ?2)""",
        (entry // SHARD_SIZE, urgent),
    )
