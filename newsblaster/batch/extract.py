"""Extracts articles from saved pages and from addresses."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from crawler.errors import FetchError
from crawler.extract import ArticleImage, ExtractedArticle
from crawler.readers import read_own_copy
from crawler.sandbox import SandboxPool, default_pool_size
from newsblaster.errors import InputError
from newsblaster.formats.rows import read_rows
from pipeline.progress import Progress

PAGE_SUFFIXES = ".html", ".htm", ".xhtml"
PAGES_PER_PROCESS = 500  # pages
MAX_FILE_BYTES = 50 * 10**6


class PageInput(NamedTuple):
    id: Any
    url: str
    path: Path | None


def extract_all(inputs: Sequence[str], progress: Progress) -> Iterator[dict[str, Any]]:
    requests = [page for given in inputs for page in _parse_input(given)]
    fetched = _fetch([page.url for page in requests if page.path is None])
    saved = _extract_saved([page for page in requests if page.path])
    for done, request in enumerate(requests, 1):
        page = next(saved) if request.path else fetched[request.url]
        yield {"id": request.id, "url": request.url or page.canonical} | _as_row(page)
        progress("Extracting articles", done, len(requests))


def _as_row(page: ExtractedArticle) -> dict[str, Any]:
    images = [_fields(image) for image in page.images]
    return _fields(page) | {"published": page.published and page.published.isoformat(), "images": images}


def _fields(record: ExtractedArticle | ArticleImage) -> dict[str, Any]:
    """Returns a record's fields. Unlike `asdict`, it copies nothing."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _parse_input(given: str) -> Iterator[PageInput]:
    path = Path(given)
    if given.lower().startswith(("http://", "https://")):
        yield PageInput(given, given, None)
    elif path.is_dir():
        pages = sorted(
            page for page in path.rglob("*") if page.suffix.lower() in PAGE_SUFFIXES and page.is_file()
        )
        yield from (PageInput(str(page), "", page) for page in pages)
    elif path.suffix.lower() in PAGE_SUFFIXES or _opens_with_a_tag(path):
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        yield PageInput(given, "", path)
    else:
        for row in read_rows(path, ("path", "url")):
            url, saved = row.text("url"), row.unchecked_path("path")
            if not saved and not url:
                raise row.error("this row has neither a path nor a url.")
            yield PageInput(row.id, url, saved)


def _opens_with_a_tag(path: Path) -> bool:
    """Recognizes HTML by its content, since a saved page may have any name, such as story.php."""
    if not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        return file.read(1000).removeprefix(BOM_UTF8).lstrip().startswith(b"<")
    return False


def _fetch(urls: Sequence[str]) -> dict[str, ExtractedArticle]:
    if not urls:
        return {}
    from crawler.crawl import fetch_pages

    return dict(fetch_pages(urls))


def _extract_saved(pages: Sequence[PageInput]) -> Iterator[ExtractedArticle]:
    with closing(SandboxPool(min(default_pool_size(), 1 + len(pages) // PAGES_PER_PROCESS))) as sandboxes:
        yield from sandboxes.map(lambda page: _extract_file(page, sandboxes), pages)


def _extract_file(page: PageInput, sandboxes: SandboxPool) -> ExtractedArticle:
    assert page.path
    try:
        if page.path.stat().st_size > MAX_FILE_BYTES:
            return ExtractedArticle(rejection=f"the file is larger than {MAX_FILE_BYTES // 10**6} MB")
        return sandboxes.call(read_own_copy, page.path.read_bytes(), page.url)
    except OSError as error:
        return ExtractedArticle(rejection=f"the file cannot be read: {error.strerror}")
    except FetchError as failure:
        return ExtractedArticle(rejection=str(failure))
