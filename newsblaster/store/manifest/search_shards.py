"""The ledger's copy of what can be searched, in shards of a fixed size that are indexed one by one."""

import json
from typing import Any

from newsblaster.store.manifest.database import BuildManifest

SHARD_SIZE = 5000


def save_entry(manifest: BuildManifest, page: str, entry: dict[str, Any]) -> bool:
    """Whether one of the "articles" that it drew on has gone, whose words must then go at once."""
    known = json.loads(manifest.value("SELECT entry FROM entries WHERE page = ?", page) or "{}")
    if known == entry:
        return False
    query = """INSERT INTO entries (page, entry) VALUES (?1, ?2)
        ON CONFLICT DO UPDATE SET entry = ?2 RETURNING id"""
    [number] = manifest.column(query, page, json.dumps(entry))
    has_lost = not set(known.get("articles", ())).issubset(entry["articles"])
    if has_lost or known | {"articles": entry["articles"]} != entry:
        _mark_stale(manifest, number, urgent=has_lost or not known)
    return has_lost


def delete_entry(manifest: BuildManifest, page: str) -> bool:
    """Whether the page could be found until now."""
    numbers = manifest.column("DELETE FROM entries WHERE page = ? RETURNING id", page)
    for number in numbers:
        _mark_stale(manifest, number, urgent=True)
    return bool(numbers)


def get_pages(manifest: BuildManifest) -> list[str]:
    return manifest.column("SELECT page FROM entries")


def take_stale(manifest: BuildManifest, reworded: int) -> list[int]:
    """Every shard that gained a page or lost anything, and the merely reworded that have waited longest."""
    return manifest.column(
        """DELETE FROM stale_shards
        WHERE urgent OR turn IN (SELECT turn FROM stale_shards WHERE NOT urgent ORDER BY turn LIMIT ?)
        RETURNING shard""",
        reworded,
    )


def get_entries(manifest: BuildManifest, shard: int) -> dict[str, dict[str, Any]]:
    query = "SELECT page, entry FROM entries WHERE id >= ?1 * ?2 AND id < (?1 + 1) * ?2"
    return {page: json.loads(entry) for page, entry in manifest.db.execute(query, (shard, SHARD_SIZE))}


def get_nonempty(manifest: BuildManifest) -> list[int]:
    """Newest first."""
    return manifest.column("SELECT DISTINCT id / ? AS shard FROM entries ORDER BY shard DESC", SHARD_SIZE)


def _mark_stale(manifest: BuildManifest, entry: int, urgent: bool) -> None:
    manifest.db.execute(
        """INSERT INTO stale_shards (shard, urgent) VALUES (?1, ?2)
        ON CONFLICT DO UPDATE SET urgent = max(urgent, ?2)""",
        (entry // SHARD_SIZE, urgent),
    )
