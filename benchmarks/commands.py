"""Times the commands and the server's routes, on synthetic news. Some of them change the site."""

import io
import json
import re
import subprocess
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from full_run import OURS, measure
from synthetic_news import make_articles, make_image
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

LABELS, CAPTURES = 200, 200


def timer(folder, title):
    """Begins a table, and gives a function that adds a command's row."""

    def timed(command, note=""):
        seconds, gigabytes, printed = measure([*OURS, *command], folder)
        print(f"| `{' '.join(command)}`{note} | {seconds:.2f} | {gigabytes:.2f} |", flush=True)
        return printed

    print(f"\n| {title} | seconds | GB |\n| --- | --- | --- |")
    return timed


def time_file_commands(folder, count):
    with (folder / "rows.jsonl").open("w") as rows:
        for number, article in enumerate(make_articles(count, datetime.now(UTC))):
            (folder / (page := f"{number}.html")).write_bytes(article.page())
            (folder / (image := f"{number}.jpg")).write_bytes(article.jpeg())
            fields = {name: getattr(article, name) for name in ("story", "title", "text", "caption")}
            print(json.dumps(fields | {"id": number, "path": page, "image": image}), file=rows)
    timed = timer(folder, f"{count:,} rows")
    for command in "extract", "cluster", "summarize", "annotate":
        timed([command, "rows.jsonl"])
    for task in "section", "event":
        timed(["classify", "rows.jsonl", "--task", task])
    timed(["illustrate", "rows.jsonl", "--photos", "rows.jsonl"])


def time_commands(site, title):
    timed = timer(site, title)
    timed(["status"])
    timed(["sources", "check"])
    (site / "feeds.opml").write_text(timed(["sources", "export"]))
    timed(["sources", "import", "feeds.opml"])
    articles, photos, stories = (
        [json.loads(line) for line in timed(["export", part]).splitlines()]
        for part in ("articles", "photos", "stories")
    )
    timed(["search", "storm"], ", the first time")
    timed(["search", "storm"])
    timed(["search", "storm", "--label", "event=disaster", "--outlet", "Outlet 1", "--from", "2020-01-01"])
    timed(["search", "--like", photos[0]["id"]])
    (site / "passage.jsonl").write_text(json.dumps({"text": articles[0]["text"]}))
    timed(["illustrate", "passage.jsonl", "--config", "config.toml"])
    timed(["backup", "copy"])
    with serving(site) as visit:
        time_routes(visit, photos[-1]["id"], stories[-1]["id"])
    timed(["labels", "list"])
    timed(["labels", "accept", "--all"])
    rows = (f"{photo['id']},setting,{photo['labels']['setting']}\n" for photo in photos[-LABELS - 1 : -1])
    (site / "labels.csv").write_text("item,task,label\n" + "".join(rows))
    timed(["labels", "import", "labels.csv"], f", {LABELS} labels")
    timed(["train"])
    timed(["models", "list"])
    timed(["rules", "list", "--task", "setting"])
    timed(["evaluate", "--task", "setting"])
    write_warc(site / "news.warc.gz")
    timed(["import", "news.warc.gz"], f", {CAPTURES} articles")
    timed(["remove", "photo", photos[len(photos) // 2]["id"]])
    timed(["remove", "article", str(articles[len(articles) // 2]["id"])])
    timed(["search", "storm"], ", after that")
    timed(["remove", "outlet", "Outlet 5"])


def time_routes(visit, photo, story):
    example = io.BytesIO()
    make_image("example", 400).save(example, "JPEG")
    requests = {
        "The front page": [""],
        "`/health`": ["health"],
        "`/find`, the first time": ["find?q=storm"],
        "`/find`": ["find?q=flood"],
        "`/find` with filters": ["find?q=fire&event=disaster&by-outlet=outlet-1&from-date=2020-01-01"],
        "`/find` like a photo": [f"find?like={photo}"],
        "`/find` with an image, the first time": ["find", example.getvalue()],
        "`/find` with an image": ["find", example.getvalue()],
        "A reader's label": ["suggest", form(item=photo, task="event", label="crime")],
        "Signing in": [visit.sign_in],
        **{
            f"`/desk/{page}`": [f"desk/{page}"]
            for page in ("", "label", "models", "sources", "runs", "labels")
        },
        "`/desk/labels.csv`": ["desk/labels.csv"],
        "The editor's label, until a photo's page shows it": [
            "suggest",
            form(item=photo, task="setting", label="indoor"),
        ],
        "The same for a story": ["suggest", form(item=story, task="section", label="sports")],
    }
    for name, request in requests.items():
        start = time.monotonic()
        visit(*request)
        print(f"| {name} | {time.monotonic() - start:.2f} | |", flush=True)


def form(**fields):
    return urlencode(fields).encode()


@contextmanager
def serving(site):
    """Gives a function that makes a request, as one browser would."""
    command = [*OURS, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=site, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = next(filter(None, (re.search(r"(http\S+/)(sign-in\S+)", line) for line in server.stderr)))
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

            def visit(path, body=None):
                with browser.open(link[1] + path, body) as response:
                    response.read()

            visit.sign_in = link[2]
            yield visit
        finally:
            server.terminate()


def write_warc(path):
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for article in make_articles(CAPTURES, datetime.now(UTC) - timedelta(days=365)):
            for end, content_type, body in (
                ("", "text/html", article.page()),
                (".jpg", "image/jpeg", article.jpeg()),
            ):
                headers = StatusAndHeaders("200 OK", [("Content-Type", content_type)], "HTTP/1.1")
                url = f"https://captured.example{article.path}{end}"
                writer.write_record(
                    writer.create_warc_record(url, "response", io.BytesIO(body), http_headers=headers)
                )
