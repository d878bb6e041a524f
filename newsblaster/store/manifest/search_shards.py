"""The searchable text of each page, in shards of a fixed size that are indexed one by one."""

import json
from typing import Any

from newsblaster.store.manifest.database import BuildManifest

SHARD_SIZE = 5000


def save_entry(manifest: BuildManifest, page: str, entry: dict[str, Any]) -> bool:
    """Saves an entry. Returns whether it lost one of its articles, whose text must then go at once."""
    stored = json.loads(manifest.value("SELECT entry FROM search_entries WHERE page = ?", page) or "{}")
    if stored == entry:
        return False
    query = """INSERT INTO search_entries (page, entry) VALUES (?1, ?2)
        ON CONFLICT DO UPDATE SET entry = ?2 RETURNING id"""
    [number] = manifest.column(query, page, json.dumps(entry))
    lost_article = not set(stored.get("articles", ())).issubset(entry["articles"])
    if lost_article or stored | {"articles": entry["articles"]} != entry:
        _mark_stale(manifest, number, urgent=lost_article or not stored)
    return lost_article


def delete_entry(manifest: BuildManifest, page: str) -> bool:
    """Deletes a page's entry, and returns whether it had one."""
    numbers = manifest.column("DELETE FROM search_entries WHERE page = ? RETURNING id", page)
    for number in numbers:
        _mark_stale(manifest, number, urgent=True)
    return bool(numbers)


def get_pages(manifest: BuildManifest) -> list[str]:
    return manifest.column("SELECT page FROM search_entries")


def take_stale(manifest: BuildManifest, max_reworded: int) -> list[int]:
    """Dequeues every shard that gained a page or lost anything, and the longest-waiting reworded ones."""
    return manifest.column(
        """DELETE FROM stale_shards
        WHERE urgent
            OR position IN (SELECT position FROM stale_shards WHERE NOT urgent ORDER BY position LIMIT ?)
        RETURNING shard""",
        max_reworded,
    )


def get_entries(manifest: BuildManifest, shard: int) -> dict[str, dict[str, Any]]:
    query = "SELECT page, entry FROM search_entries WHERE id >= ?1 * ?2 AND id < (?1 + 1) * ?2"
    return {page: json.loads(entry) for page, entry in manifest.db.execute(query, (shard, SHARD_SIZE))}


def get_nonempty(manifest: BuildManifest) -> list[int]:
    """Returns the numbers of the shards that have entries, newest first."""
    return manifest.column(
        "SELECT DISTINCT id / ? AS shard FROM search_entries ORDER BY shard DESC", SHARD_SIZE
    )


def _mark_stale(manifest: BuildManifest, entry: int, urgent: bool) -> None:
    manifest.db.execute(
        """INSERT INTO stale_shards (shard, urgent) VALUES (?1, ?2)
        ON CONFLICT DO UPDATE SET urgent = max(urgent, ?2)""",
        (entry // SHARD_SIZE, urgent),
    )
