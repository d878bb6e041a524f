"""Bytes in, article out: the text, the facts about it, and each photo with its caption."""

from crawler.extract.article import extract
from crawler.extract.credits import split_credit
from crawler.extract.dates import parse_date
from crawler.extract.markup import parse_html
from crawler.extract.page import Image, Page

__all__ = ["Image", "Page", "extract", "parse_date", "parse_html", "split_credit"]
