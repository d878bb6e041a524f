import ctypes
import os
import shutil
import tarfile
from pathlib import Path

import pytest

import newsblaster
from newsblaster.errors import ArchiveError
from newsblaster.store import labels
from newsblaster.store.archive import DATABASE, open_archive
from newsblaster.store.read_only import readable_uri
from tests.commands import Installation
from tests.newsblaster.site.reader import contents

CAPABILITY_VERSION = 0x20080522


def obey_permissions():
    """Gives up the capabilities with which root would write to read-only files."""
    if os.getuid() == 0:
        header, none = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, none) == 0


class ReadOnly(Installation):
    def __init__(self, folder):
        super().__init__(folder)
        for path in folder / "config.toml", folder / "data", *(folder / "data").rglob("*"):
            path.chmod(path.stat().st_mode & ~0o222)

    def attempt(self, *arguments, **options):
        return super().attempt(*arguments, preexec_fn=obey_permissions, **options)


def test_commands_that_read_give_the_same_results_and_others_say_why_not(demo, tmp_path):
    shutil.rmtree(demo.folder / "data/search", ignore_errors=True)
    site, before = ReadOnly(demo.folder), contents(demo.folder / "data")
    [status] = site.rows("status", "--json")
    articles = site.rows("export", "articles")
    assert status["totals"]["articles"] == len(articles) > 0
    assert site.rows("labels", "list") == []
    assert site.call("models", "list").stdout
    assert site.rows("search", "--in", "articles", articles[0]["title"])[0]["id"] == articles[0]["id"]
    photo = next(image["photo"] for article in articles for image in article["images"])
    assert len(site.rows("search", "--like", photo, "--limit", 3)) == 3

    site.call("backup", tmp_path / "backup")
    assert Installation(tmp_path / "backup").rows("export", "articles") == articles
    (tmp_path / "labels.csv").write_text(f"item,task,label\n{articles[0]['story']},section,sports\n")
    assert "is read-only" in site.call("labels", "import", tmp_path / "labels.csv", status=1).stderr
    assert "Permission denied" in site.call("build", status=1).stderr
    assert contents(demo.folder / "data") == before


@pytest.mark.parametrize("suffixes", [("", "-wal"), ("", "-wal", "-shm")])
def test_changes_that_are_only_in_the_log_are_read(config, archive, tmp_path, suffixes):
    labels.suggest(archive, "1", "section", "sports")
    (copy := tmp_path / "a copy?").joinpath("data").mkdir(parents=True)
    shutil.copy(config.path, copy)
    for suffix in suffixes:
        shutil.copy(config.data / f"{DATABASE}{suffix}", copy / "data")
    assert [row["label"] for row in ReadOnly(copy).rows("export", "labels")] == ["sports"]


def test_an_older_format_is_read_through_a_migrated_copy(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "archives/format-1.tar.xz") as backup:
        backup.extractall(tmp_path / "old", filter="data")
    site, before = ReadOnly(tmp_path / "old"), contents(tmp_path / "old")
    articles = site.rows("export", "articles")
    assert len(articles) == len((site.folder / "articles.jsonl").read_text().splitlines())
    assert site.rows("search", "--in", "articles", articles[0]["title"])[0]["id"] == articles[0]["id"]
    (tmp_path / "labels.csv").write_text(f"item,task,label\n{articles[0]['story']},section,sports\n")
    assert "is read-only" in site.call("labels", "import", tmp_path / "labels.csv", status=1).stderr
    site.call("backup", tmp_path / "backup")
    with open_archive(tmp_path / "backup/data") as copy:
        assert copy.value("PRAGMA journal_mode") == "wal"
        assert copy.value("SELECT count(*) FROM articles") == len(articles)
    assert contents(site.folder) == before


@pytest.mark.parametrize("is_copied", [False, True], ids=["in place", "through a migrated copy"])
def test_a_search_leaves_an_unfinished_export_alone(tmp_path, monkeypatch, is_copied):
    with tarfile.open(Path(__file__).parents[1] / "archives/format-1.tar.xz") as backup:
        backup.extractall(tmp_path, filter="data")
    if not is_copied:
        newsblaster.open(tmp_path).close()  # which migrates it, and leaves its articles unindexed
    monkeypatch.setattr("newsblaster.store.read_only.is_read_only", lambda _: True)
    with newsblaster.open(tmp_path) as reader:
        found = [bool(reader.search_articles(row["title"])) for row in reader.articles()]
    assert found == [is_copied] * len((tmp_path / "articles.jsonl").read_text().splitlines())


def test_a_write_by_the_owner_during_an_unlocked_read_is_reported(tmp_path):
    (database := tmp_path / DATABASE).touch()
    with pytest.raises(ArchiveError, match="changed while it was read"), readable_uri(database):
        os.utime(database, ns=(0, 0))
