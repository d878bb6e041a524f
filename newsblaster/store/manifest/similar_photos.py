"""The similar photos that each published photo links to."""

from collections.abc import Sequence

from newsblaster.store.manifest.database import BuildManifest


def get(manifest: BuildManifest, photo: str) -> list[str]:
    return str(manifest.value("SELECT similar FROM similar_photos WHERE photo = ?", photo) or "").split()


def save(manifest: BuildManifest, photo: str, vector_key: str, similar: Sequence[str] = ()) -> None:
    manifest.db.execute(
        "INSERT OR REPLACE INTO similar_photos VALUES (?, ?, ?)", (photo, vector_key, " ".join(similar))
    )


def delete(manifest: BuildManifest, photo: str) -> None:
    manifest.db.execute("DELETE FROM similar_photos WHERE photo = ?", (photo,))


def get_latest_vector_keys(manifest: BuildManifest, through: str, count: int) -> dict[str, str]:
    """Returns the vector keys of the latest photos up to a sort key, by photo id."""
    query = """SELECT photo, vector_key FROM tiles CROSS JOIN similar_photos USING (photo)
        WHERE sort_key <= ? ORDER BY sort_key DESC LIMIT ?"""
    return dict(manifest.db.execute(query, (through, count)))
