"""An article from its page, its listing, or both."""

from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from crawler.extract import Image, Page
from crawler.permissions import Permissions
from crawler.records import Article, Lead
from crawler.urls import page_key, web_url

MAX_IMAGES = 30


def assemble(lead: Lead, page: Page, url: str, allowed: Permissions) -> Article:
    """The page's word counts first; the listing fills the gaps."""
    return Article(
        key=page_key(url),
        url=url,
        title=_whole(page.title) or lead.title,
        published=page.published or lead.published,
        authors=tuple(map(_whole, page.authors)) or lead.authors,
        language=_whole(page.language) or lead.language,
        section=_whole(page.section) or lead.section,
        text=_whole(page.text),
        summary=lead.summary,
        images=_images(page.images, lead.images) if allowed.images else (),
        max_snippet=allowed.max_snippet,
        large_preview=allowed.large_preview,
    )


def _whole(text: str) -> str:
    """A page's JSON may hold half an emoji, which no database or file would take."""
    return text.encode(errors="ignore").decode()


def _images(on_page: tuple[Image, ...], listed: tuple[Image, ...]) -> tuple[Image, ...]:
    images = [
        Image(url, _whole(image.caption), _whole(image.credit), _whole(image.alt))
        for image in on_page
        if (url := web_url(image.url))
    ]
    if not images:
        return listed
    for extra in listed:
        twins = [n for n, image in enumerate(images) if _same_photo(image, extra)]
        if twins:
            twin = images[twins[0]]
            images[twins[0]] = replace(
                twin, caption=twin.caption or extra.caption, credit=twin.credit or extra.credit
            )
        elif extra.caption:  # without one it is most likely the lead photo again, and smaller
            images.append(extra)
    return tuple({image.url: image for image in images}.values())[:MAX_IMAGES]


def _same_photo(one: Image, other: Image) -> bool:
    """Renditions differ in folder, query or format. A short file name, such as "large", proves nothing."""
    path, other_path = (PurePosixPath(urlsplit(image.url).path) for image in (one, other))
    same_file = path == other_path and path.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp", ".avif")
    same_name = path.stem == other_path.stem and len(path.stem) >= 12
    return one.url == other.url or same_file or same_name or one.caption == other.caption != ""
