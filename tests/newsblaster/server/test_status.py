import shutil
from datetime import UTC, datetime, timedelta

from lxml import html

from crawler.records import ListingStats, SourceListed
from newsblaster.store import editions, runs, sources
from newsblaster.store.archive import DATABASE, open_archive, to_timestamp


def test_health_follows_the_edition(client, archive):
    assert client.get("/health").json == {"status": "ok", "edition": editions.get_latest_date(archive)}
    archive.db.execute(
        "UPDATE runs SET started = ?", (to_timestamp(datetime.now(UTC) - timedelta(hours=28)),)
    )
    reply = client.get("/health")
    assert (reply.status_code, reply.json["status"]) == (503, "overdue")


def test_a_damaged_archive_is_reported_without_its_path(client, config, log):
    (config.data / DATABASE).write_bytes(b"not a database" * 100)
    health, suggestion = client.get("/health"), client.post("/suggest")
    assert (health.status_code, health.json["status"]) == (503, "archive unusable")
    assert suggestion.status_code == 503
    assert str(config.data) not in health.text + suggestion.text
    assert str(config.data) in log[0]


def test_the_desk_works_before_the_first_edition(config, request):
    shutil.rmtree(config.data)
    shutil.rmtree(config.output)
    editor = request.getfixturevalue("editor")
    for page in "", "label", "models", "sources", "categories", "runs", "labels", "desk.css":
        assert editor.get(f"/desk/{page}").status_code == 200
    assert editor.get("/assets/site.css").status_code == 200
    assert "on its way" in editor.get("/").text
    assert editor.get("/health").json["status"] == "no edition"
    assert "on its way" in editor.get("/sections/world.html").text
    with open_archive(config.data) as archive:
        runs.finish(archive, runs.start(archive, "run", datetime.now(UTC)), {}, "A private cause.")
    failed = editor.get("/").text
    assert "ended without one" in failed
    assert "on its way" not in failed
    assert "private cause" not in failed


def test_failures_of_sources_and_runs_are_shown(editor, archive, config):
    later, failing = datetime.now(UTC) + timedelta(seconds=5), config.sources[-1]
    sources.record_error(archive, failing.url, "HTTP <503>", later)
    runs.start(archive, "build", later)
    stats = {"source_errors": {failing.url: "HTTP <503>"}, "seconds": {"crawl": 75}}
    stats |= {"skipped": {"gone": 7, "tiny": 1}, "skipped_by_source": {config.sources[0].url: {"gone": 7}}}
    runs.finish(archive, runs.start(archive, "run", later), stats, "No source could be reached.")

    first = html.fromstring(editor.get("/desk/sources").text).find(".//tbody/tr")
    assert failing.name in first.text_content()
    assert "Failing HTTP <503>" in first.text_content()
    assert "Failed in 1 of 3 crawls" in first.xpath(".//@aria-label")
    page = html.fromstring(editor.get("/desk/runs").text)
    assert [state.text for state in page.find_class("state")] == [
        "Failed",
        "Killed",
        "Succeeded",
        "Succeeded",
    ]
    failed, skipped = page.find_class("by-source")[:2]
    assert failed.find("summary").text_content() == f"1 source failed: {failing.name}"
    assert skipped.find("summary").text_content() == f"8 skipped, from {config.sources[0].name}"
    assert skipped.xpath(".//dd/text()") == ["gone (7)", "tiny (1)"]
    assert "crawl 1 min 15 s" in page.xpath("//@aria-label")


def test_the_desk_shows_a_warning_and_no_password(editor, archive, config):
    url, now = "http://me:hunter2@quiet.test/feed", datetime.now(UTC)
    config.path.write_text(f'{config.path.read_text()}\n[[sources]]\nname = "Quiet"\nurl = "{url}"\n')
    sources.register(archive, url, "Quiet", "")
    sources.record_success(archive, SourceListed(url, (), (), stats=ListingStats(0, 0)), now)
    page = editor.get("/desk/sources").text
    assert "Warning It lists no entries." in html.fromstring(page).find(".//tbody/tr").text_content()
    assert "Failed in 0 of 1 crawl" in html.fromstring(page).find(".//tbody/tr").xpath(".//@aria-label")
    assert "hunter2" not in page
