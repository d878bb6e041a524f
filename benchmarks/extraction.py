# /// script
# requires-python = ">=3.11"
# dependencies = ["lxml", "w3lib", "trafilatura", "newspaper4k", "readability-lxml"]
# ///
"""Runs our extractor beside trafilatura, newspaper4k and readability, and prints a Markdown table.

    uv run benchcorrect/extraction.py FOLDER

FOLDER holds pages saved in UTF-8 as ID.html or ID.html.gz. With a truth.jsonl beside them, accuracy is
measured as well as time. Its rows have id, url and text, and may have title, published and
images: [{urls, caption, credit}].
"""

import argparse
import gzip
import json
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import urljoin

import lxml.html
import newspaper
import readability
import trafilatura

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from crawler.extract import ArticleImage, ExtractedArticle, extract, parse_date
from crawler.extract.image_urls import file_name

Truth = dict[str, Any]
Tally = tuple[int, int, int]  # right, given, expected

TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")  # a character where the script has no spaces


def with_newsblaster(markup: str, url: str) -> ExtractedArticle:
    return extract(markup.encode(), url, "text/html; charset=utf-8")


def with_trafilatura(markup: str, url: str) -> ExtractedArticle:
    found = trafilatura.bare_extraction(markup, url=url, with_metadata=True, include_images=True)
    if found is None:
        return ExtractedArticle()
    images = tuple(
        ArticleImage(urljoin(url, graphic.get("src", "")), graphic.get("alt") or graphic.get("title", ""))
        for graphic in found.body.iter("graphic")
    )
    text = " ".join(found.body.itertext())
    return ExtractedArticle(found.title or "", parse_date(found.date or ""), text=text, images=images)


def with_newspaper(markup: str, url: str) -> ExtractedArticle:
    found = newspaper.Article(url or "http://saved.invalid/", fetch_images=False)
    found.download(input_html=markup)
    found.parse()
    images = (ArticleImage(found.top_image),) if found.top_image else ()
    return ExtractedArticle(found.title, parse_date(str(found.publish_date)), text=found.text, images=images)


def with_readability(markup: str, url: str) -> ExtractedArticle:
    found = readability.Document(markup)
    body = lxml.html.fromstring(found.summary())
    images = tuple(
        ArticleImage(
            urljoin(url, image.get("src", "")), image.xpath("string(ancestor::figure[1]//figcaption)")
        )
        for image in body.iter("img")
    )
    return ExtractedArticle(found.short_title(), text=" ".join(body.itertext()), images=images)


EXTRACTORS = {
    "Newsblaster": with_newsblaster,
    "trafilatura": with_trafilatura,
    "newspaper4k": with_newspaper,
    "readability": with_readability,
}


def words(text: str | None) -> list[str]:
    return TOKEN.findall((text or "").replace("\xad", "").casefold())


def shared(given: list[Any], expected: list[Any]) -> Tally:
    return (Counter(given) & Counter(expected)).total(), len(given), len(expected)


def body_tally(page: ExtractedArticle, truth: Truth) -> Tally:
    given, expected = words(page.text), words(truth["text"])
    return shared(*([tuple(run[i : i + 4]) for i in range(len(run) - 3)] for run in (given, expected)))


def is_same_caption(image: ArticleImage, expected: Truth) -> bool:
    """Tells whether four words in five agree, whether or not either side has the credit run in."""
    ours, theirs = words(image.caption), words(expected["caption"])
    tallies = (
        shared(given, wanted)
        for given in (ours, ours + words(image.credit))
        for wanted in (theirs, theirs + words(expected.get("credit")))
    )
    return bool(ours and theirs) and any(2 * right >= 0.8 * (a + b) for right, a, b in tallies)


def photo_tallies(page: ExtractedArticle, truth: Truth) -> tuple[Tally, Tally]:
    """Returns the counts for the photos, and for the photos with their captions."""
    unmatched, pairs = list(truth["images"]), []
    for image in page.images:
        name = file_name(image.url)
        if same := next((photo for photo in unmatched if name in map(file_name, photo["urls"])), None):
            unmatched.remove(same)
            pairs.append((image, same))
    captions = (
        sum(is_same_caption(*pair) for pair in pairs),
        sum(bool(words(image.caption)) for image in page.images),
        sum(bool(words(photo["caption"])) for photo in truth["images"]),
    )
    return (len(pairs), len(page.images), len(truth["images"])), captions


def is_same_day(published: datetime | None, expected: str) -> bool:
    """Tells whether the days agree in some time zone, since many pages give the local day alone."""
    moment = (parse_date(expected) or datetime.now(UTC)).astimezone(UTC)
    days = {(moment + timedelta(hours=hours)).date() for hours in (-12, 0, 14)}
    return published is not None and published.date() in days


def f1(tallies: list[Tally]) -> str:
    """Returns F1 from precision and recall averaged over pages, so that no long page dominates."""
    precision = fmean([right / given for right, given, _ in tallies if given] or [0])
    recall = fmean([right / expected for right, _, expected in tallies if expected] or [0])
    return f"{2 * precision * recall / (precision + recall or 1):.3f}" if tallies else "–"


def share(correct: list[bool]) -> str:
    return f"{fmean(correct):.3f}" if correct else "–"


def measure(extractor: Callable[[str, str], ExtractedArticle], pages: list[tuple[str, Truth]]) -> list[str]:
    results, seconds = [], []
    for markup, truth in pages:
        start = time.process_time()
        try:
            page = extractor(markup, truth.get("url", ""))
        except Exception as error:  # noqa: BLE001 (a failure scores as an empty page)
            print(f"{extractor.__name__}: {truth['id']}: {error!r}", file=sys.stderr)
            page = ExtractedArticle()
        seconds.append(time.process_time() - start)
        results.append((page, truth))
    photos = [photo_tallies(page, truth) for page, truth in results if "images" in truth]
    return [
        f1([captions for _, captions in photos]),
        f1([found for found, _ in photos]),
        f1([body_tally(page, truth) for page, truth in results if "text" in truth]),
        share([words(page.title) == words(truth["title"]) for page, truth in results if "title" in truth]),
        share([is_same_day(page.published, t["published"]) for page, t in results if "published" in t]),
        f"{1000 * fmean(seconds):.1f}",
        f"{1000 * max(seconds):.0f}",
    ]


def read_pages(folder: Path) -> list[tuple[str, Truth]]:
    answers = folder / "truth.jsonl"
    rows = map(json.loads, answers.read_bytes().splitlines()) if answers.exists() else ()
    truths = {row["id"]: row for row in rows}
    pages = []
    for path in sorted([*folder.glob("*.html"), *folder.glob("*.html.gz")]):
        saved = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        name = path.name.rpartition(".html")[0]
        pages.append((saved.decode("utf-8-sig", "replace"), truths.get(name, {"id": name})))
    return pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not (pages := read_pages(folder)):
        parser.error(f"{folder} has no .html or .html.gz files")
    print(f"| {len(pages)} pages | caption F1 | photo F1 | body F1 | title | date | mean ms | slowest ms |")
    print("| --- " * 8 + "|")
    for name, extractor in EXTRACTORS.items():
        print("|", " | ".join([name, *measure(extractor, pages)]), "|", flush=True)


if __name__ == "__main__":
    main()
