"""A page's markup, read as an article."""

from urllib.parse import urljoin

from crawler.extract.credits import split_credit
from crawler.extract.dates import parse_date
from crawler.extract.markup import parse_html, squeeze
from crawler.extract.page import Image, Page


def extract(markup: bytes, url: str, content_type: str = "") -> Page:
    root = parse_html(markup, content_type)
    article = next(root.iter("article"), root)
    text = "\n".join(squeeze(p.text_content()) for p in article.xpath(".//p[not(ancestor::figure)]"))
    images = [
        Image(
            urljoin(url, img.get("data-src") or img.get("src", "")),
            *split_credit(img.xpath("string(ancestor::*[self::figure or self::div][1])")),
            alt=img.get("alt", ""),
        )
        for img in article.iter("img")
    ]
    canonical = root.xpath("string(//link[@rel='canonical']/@href)")
    is_article = len(text) > 150
    return Page(
        title=squeeze(root.xpath("string(//h1)") or root.xpath("string(//title)")),
        published=parse_date(root.xpath("string(//meta[@property='article:published_time']/@content)")),
        language=root.get("lang", "")[:2].lower(),
        text=text if is_article else "",
        images=tuple(images) if is_article else (),
        canonical=canonical and urljoin(url, canonical),
        robots=tuple(map(str, root.xpath("//meta[@name='robots' or @name='newsblaster']/@content"))),
        rejection="" if is_article else "no article text",
    )
