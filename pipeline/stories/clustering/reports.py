"""Finds the distinct reports among articles, so that syndicated copies do not make their words seem common.

`syndication` is not used here, because it takes two articles from one template for copies.
"""

from collections.abc import Sequence

from pipeline.stories.records import StoryArticle
from pipeline.text import OPENING_CHARACTERS, opening
from pipeline.text.tokens import tokenize

LEAD_WORDS = 25
MIN_SHARED_HEADLINE = 1 / 3  # of its words; unrelated pages can begin with the same notice


def find_reports(articles: Sequence[StoryArticle]) -> tuple[list[StoryArticle], list[int]]:
    """Returns one article for each report, and for each article the index of its report."""
    reports: list[StoryArticle] = []
    report_of: list[int] = []
    by_opening: dict[str, int] = {}
    by_lead: dict[str, int] = {}
    for article in articles:
        report = len(reports)
        lead = article.text[:OPENING_CHARACTERS].split()[:LEAD_WORDS]
        if len(lead) == LEAD_WORDS:
            first = by_lead.get(" ".join(lead))
            report = first if first is not None and _share_headline(reports[first], article) else report
        if text := opening(article.title, article.text):
            report = by_opening.setdefault(text, report)
        if report == len(reports):
            reports.append(article)
            by_lead.setdefault(" ".join(lead), report)
        report_of.append(report)
    return reports, report_of


def _share_headline(first: StoryArticle, second: StoryArticle) -> bool:
    words, others = set(tokenize(first.title)), set(tokenize(second.title))
    return len(words & others) >= MIN_SHARED_HEADLINE * max(len(words), len(others))
