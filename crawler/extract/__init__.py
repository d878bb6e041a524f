"""Extracts an article from HTML: its text, its metadata, and each photo with its caption."""

from crawler.extract.article import extract
from crawler.extract.credits import split_credit
from crawler.extract.dates import parse_date, parse_date_with_precision
from crawler.extract.fragments import fragment_text
from crawler.extract.markup import parse_html
from crawler.extract.records import ArticleImage, ExtractedArticle, Precision

__all__ = [
    "ArticleImage",
    "ExtractedArticle",
    "Precision",
    "extract",
    "fragment_text",
    "parse_date",
    "parse_date_with_precision",
    "parse_html",
    "split_credit",
]
