import csv
import gzip
import io
from datetime import UTC, datetime, timedelta

import pytest
from skimage import data
from typer.testing import CliRunner
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from newsblaster import labelling
from newsblaster.cli import app
from newsblaster.config import load_config
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.labelling import ProposedLabel
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import STAGES, run_command
from newsblaster.store import disk, exports
from newsblaster.store.archive import open_archive
from tests.newsblaster.publisher import REPORTS, jpeg


def published(config):
    """All the text of the site, with that of the search index."""
    files = [
        file for file in config.output.rglob("*.*") if file.suffix in (".html", ".json", ".xml", ".atom")
    ]
    fragments = [gzip.decompress(file.read_bytes()) for file in config.output.rglob("*.pf_fragment")]
    return b" ".join([*(file.read_bytes() for file in files), *fragments]).decode(errors="replace")


def run_stages(folder, command="run", settings="", now=None):
    with (folder / "config.toml").open("a") as file:
        file.write(settings)
    run_command(config := load_config(folder / "config.toml"), command, stats := RunStats(), now=now)
    with open_archive(config.data) as archive:
        return stats, list(exports.export_articles(archive))


def test_a_backup_restores_the_whole_site(demo, archive, config, tmp_path):
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel("1", "section", "sports")])
    with archive.transaction():  # another process is in the middle of writing
        archive.db.execute("UPDATE articles SET title = 'Half done'")
        demo.call("backup", tmp_path / "copy")
        archive.db.rollback()
    _, articles = run_stages(tmp_path / "copy", "build")
    assert articles == list(exports.export_articles(archive))
    restored = load_config(tmp_path / "copy/config.toml")
    for pattern in "*.webp", "*.html":
        assert len(list(restored.output.rglob(pattern))) >= len(list(config.output.rglob(pattern))) * 0.9
    with open_archive(restored.data) as copy:
        assert list(exports.export_labels(copy)) == list(exports.export_labels(archive))
    assert "not an empty folder" in demo.call("backup", tmp_path / "copy", status=2).stderr
    assert "is public" in demo.call("backup", config.output / "copy", status=2).stderr
    assert not (config.output / "copy").exists()


def test_a_removed_outlet_leaves_no_trace(demo, archive, config):
    before = list(exports.export_articles(archive))
    outlet = before[0]["source"]
    theirs = [article for article in before if article["source"] == outlet]
    kept = " ".join(f"{article['title']} {article['text']}" for article in before if article not in theirs)
    plain = [
        article["title"]
        for article in theirs
        if article["title"] not in kept and article["title"].replace(" ", "").isalnum()
    ]
    assert any(title in published(config) for title in plain)

    demo.call("remove", "outlet", outlet.lower())
    site = published(config)
    assert [
        trace for trace in (outlet, *plain, *(article["url"] for article in theirs)) if trace in site
    ] == []
    assert outlet not in config.path.read_text()
    assert "# The sources are fictional" in config.path.read_text()
    left = list(exports.export_articles(archive))
    assert len(left) == len(before) - len(theirs)
    assert {story["id"] for story in exports.export_stories(archive)} == {
        article["story"] for article in left
    }
    assert len(list(config.data.glob("photos/*/*-small.webp"))) == len(list(exports.export_photos(archive)))


@pytest.mark.parametrize("kind", ["article", "photo", "outlet"])
def test_a_removal_that_was_stopped_is_finished_by_the_same_command(demo, archive, config, monkeypatch, kind):
    def stop(_):
        raise KeyboardInterrupt

    def remove(*names):
        return CliRunner().invoke(app, ["remove", kind, *names, "--config", str(config.path)])

    first, second = [article for article in exports.export_articles(archive) if article["images"]][:2]
    names, trace = {
        "article": ([str(first["id"]), second["url"]], first["url"]),
        "photo": ([photo := first["images"][0]["photo"]], photo),
        "outlet": ([first["source"]], first["url"]),
    }[kind]
    with monkeypatch.context() as patch:
        patch.setitem(STAGES, "annotate", stop)
        assert remove(*names).exit_code == 130
    assert trace in published(config)
    assert remove(*names).exit_code == 0
    assert trace not in published(config)
    assert isinstance(remove("9999").exception, InputError)


def test_what_was_removed_does_not_come_back(empty, publisher):
    publisher.routes["/a.jpg"], publisher.routes["/b.jpg"] = (
        jpeg(data.rocket()),
        jpeg(data.rocket(), width=500),
    )
    publisher.report("ferry", "/a.jpg", "A private moment.")
    publisher.report("cup")
    _, articles = run_stages(empty.folder)
    [photo] = [image["photo"] for article in articles for image in article["images"]]
    empty.call("remove", "photo", photo.upper())
    empty.call("remove", "article", publisher.url("/cup?utm_medium=mail"))

    publisher.report("comet", "/b.jpg", "A copy.")
    _, articles = run_stages(empty.folder)
    assert [(row["title"], row["images"]) for row in articles] == [
        (REPORTS[slug][0], []) for slug in ("ferry", "comet")
    ]
    site = published(load_config(empty.folder / "config.toml"))
    assert not any(trace in site for trace in (photo, "A private moment", REPORTS["cup"][0]))
    assert not list(empty.folder.rglob("*.webp"))


def test_pruning_spares_what_is_labelled_and_the_latest_edition(demo, archive, config):
    latest, old = set(), []
    for story in archive.db.execute(
        "SELECT id, edition = (SELECT max(date) FROM editions) FROM summarized_stories"
    ):
        (latest.add if story[1] else old.append)(story[0])
    labelling.add_editor_labels(archive, config.tasks, [ProposedLabel(str(old[0]), "section", "us")])
    assert len(run_stages(demo.folder, "build", "[archive]\nkeep_days = 30\n")[1]) >= 60
    stats, articles = run_stages(demo.folder, "build", now=datetime.now(UTC) + timedelta(days=31))
    assert {article["story"] for article in articles} == {*latest, old[0]}
    assert stats.pruned


def test_pruning_to_a_size_takes_only_what_it_must(demo, archive):
    [status] = demo.rows("status", "--json")
    limit = 0.98 * (status["disk"]["total"] - status["disk"]["reusable"]) / 10**9
    stats, _ = run_stages(demo.folder, "build", f"[archive]\nmax_gigabytes = {limit:f}\n")
    assert 0 < stats.pruned < status["totals"]["articles"] / 4


def test_a_crawl_stops_while_the_disk_is_nearly_full_and_resumes_by_itself(empty, publisher, monkeypatch):
    publisher.routes["/a.jpg"] = jpeg(data.rocket())
    publisher.report("ferry", "/a.jpg", "The ferry.")
    with monkeypatch.context() as patch:  # the disk fills as the crawl reaches the photo
        patch.setattr(disk, "get_free_bytes", lambda _: 0 if publisher.requested("/a.jpg") else 10**12)
        for _ in range(2):
            with pytest.raises(NewsblasterError, match="disk is nearly full"):
                run_stages(empty.folder, "run")
    assert len(publisher.requested("/a.jpg")) == 1
    assert not list(empty.folder.rglob("*.webp")) + list(empty.folder.rglob("*.html"))
    assert len(run_stages(empty.folder, "crawl")[1][0]["images"]) == 1


@pytest.mark.parametrize(("ending", "status"), [(b"", 0), (b"\x1f\x8b\x08", 2)], ids=["whole", "broken off"])
def test_warc_files_are_imported_without_the_web(empty, publisher, ending, status):
    publisher.routes["/a.jpg"] = jpeg(data.rocket())
    publisher.report("ferry", "/moved.jpg", "The ferry.")
    publisher.report("cup", "/absent.jpg", "The cup.")
    with (empty.folder / "crawl.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for path, reply in publisher.routes.items():
            body = reply.body.encode() if isinstance(reply.body, str) else reply.body
            headers = StatusAndHeaders("200 OK", [("Content-Type", reply.content_type)], "HTTP/1.1")
            record = writer.create_warc_record(
                publisher.url(path), "response", io.BytesIO(body), http_headers=headers
            )
            writer.write_record(record)
        moved = StatusAndHeaders("302 Found", [("Location", "/a.jpg")], "HTTP/1.1")
        writer.write_record(
            writer.create_warc_record(publisher.url("/moved.jpg"), "response", http_headers=moved)
        )
        file.write(ending)
    empty.call("import", "crawl.warc.gz", status=status)
    assert not publisher.hits
    stats, articles = run_stages(empty.folder, "crawl")
    assert [(row["source"], len(row["images"])) for row in articles] == [("Gazette", 1), ("Gazette", 0)]
    assert (stats.articles, publisher.requested("/absent.jpg")) == (0, [])
    assert "not a whole WARC file" in empty.call("import", "config.toml", status=2).stderr


def test_the_csv_export_has_the_same_rows(built_demo):
    table = csv.DictReader(
        io.StringIO(built_demo.call("export", "articles", "--csv").stdout.removeprefix("\ufeff"))
    )
    assert [(row["url"], row["text"]) for row in table] == [
        (row["url"], row["text"]) for row in built_demo.rows("export", "articles")
    ]
