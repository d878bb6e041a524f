"""The similar photos that each published photo links to."""

from collections.abc import Sequence

from newsblaster.store.manifest.database import BuildManifest


def get(manifest: BuildManifest, photo: str) -> list[str]:
    return str(manifest.value("SELECT similar FROM likenesses WHERE photo = ?", photo) or "").split()


def save(manifest: BuildManifest, photo: str, vector: str, alike: Sequence[str] = ()) -> None:
    manifest.db.execute(
        "INSERT OR REPLACE INTO likenesses VALUES (?, ?, ?)", (photo, vector, " ".join(alike))
    )


def delete(manifest: BuildManifest, photo: str) -> None:
    manifest.db.execute("DELETE FROM likenesses WHERE photo = ?", (photo,))


def get_latest_vector_keys(manifest: BuildManifest, through: str, count: int) -> dict[str, str]:
    """The keys of the vectors of the photos up to a place, by photo."""
    query = """SELECT photo, vector FROM tiles CROSS JOIN likenesses USING (photo)
        WHERE place <= ? ORDER BY place DESC LIMIT ?"""
    return dict(manifest.db.execute(query, (through, count)))
