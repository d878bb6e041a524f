"""Extracts an article from HTML: its text, its metadata, and each photo with its caption."""

from crawler.extract.article import extract
from crawler.extract.credits import split_credit
from crawler.extract.dates import parse_date
from crawler.extract.markup import parse_html
from crawler.extract.records import ArticleImage, ExtractedArticle

__all__ = ["ArticleImage", "ExtractedArticle", "extract", "parse_date", "parse_html", "split_credit"]
