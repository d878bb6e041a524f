"""The encoders' vectors."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from newsblaster.store.archive import Archive, to_json_array


@dataclass(frozen=True)
class StoredVectorCache:
    archive: Archive

    def get(self, encoder: str, keys: Sequence[str]) -> dict[str, bytes]:
        query = (
            "SELECT key, vector FROM vectors WHERE encoder = ? AND key IN (SELECT value FROM json_each(?))"
        )
        return dict(self.archive.db.execute(query, (encoder, to_json_array(keys))))

    def put(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        if self.archive.is_read_only:
            return
        with self.archive.transaction():
            rows = ((encoder, key, vector) for key, vector in vectors.items())
            self.archive.db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)


def delete(archive: Archive, keys: Collection[str]) -> None:
    """Deletes the keys' vectors, one encoder at a time so that the primary key's index is used."""
    encoder = ""
    while encoder := archive.value("SELECT min(encoder) FROM vectors WHERE encoder > ?", encoder):
        query = "DELETE FROM vectors WHERE encoder = ? AND key IN (SELECT value FROM json_each(?))"
        archive.db.execute(query, (encoder, to_json_array(keys)))
