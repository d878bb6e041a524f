import pytest

from newsblaster.errors import ArchiveError
from newsblaster.store import archive as archive_module
from newsblaster.store.archive import DATABASE, MIGRATIONS, open_archive


def open_and_close(folder):
    with open_archive(folder) as archive:
        return archive.value("PRAGMA user_version"), archive.column("SELECT name FROM sqlite_schema")


def test_an_archive_from_a_newer_release_is_refused(tmp_path):
    with open_archive(tmp_path) as archive:
        archive.db.execute("PRAGMA user_version = 99")
    with pytest.raises(ArchiveError, match="format 99, from a newer Newsblaster"):
        open_and_close(tmp_path)


def test_a_migration_is_all_or_nothing(tmp_path, monkeypatch):
    before = open_and_close(tmp_path)
    script = tmp_path / "next.sql"
    script.write_text("CREATE TABLE later (x);\nINSERT INTO nowhere VALUES (1);\n")
    with monkeypatch.context() as patch:
        patch.setattr(archive_module, "MIGRATIONS", [*MIGRATIONS, script])
        with pytest.raises(ArchiveError, match="no such table: nowhere"):
            open_and_close(tmp_path)
    assert open_and_close(tmp_path) == before


def test_an_old_sqlite_is_named_and_nothing_is_created(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr("sqlite3.sqlite_version", "3.34.1")
    with pytest.raises(ArchiveError, match=r"needs SQLite 3\.35 or later, but this Python has 3\.34\.1"):
        open_and_close(tmp_path / "data")
    assert not (tmp_path / "data").exists()


def test_a_file_that_is_no_archive_is_named(tmp_path):
    (tmp_path / DATABASE).write_text("Shopping list: " + "eggs, " * 100)
    with pytest.raises(ArchiveError, match=f"{DATABASE} cannot be used: file is not a database"):
        open_and_close(tmp_path)
