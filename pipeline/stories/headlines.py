"""Chooses a story's headline from those of its articles."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from math import fsum, sqrt

from pipeline.stories.records import StoryArticle
from pipeline.stories.reports import Reports, select_reports
from pipeline.stories.summarization.standalone import stands_alone
from pipeline.stories.tone import rate_plainness
from pipeline.text.sentences import extract_sentences
from pipeline.text.tokens import ENGLISH_STOP_WORDS, extract_terms, tokenize

LEAD_CHARACTERS = 300
LEAD_SENTENCES = 4
NO_OPENING_FACTOR = 0.4  # for a headline whose article has no sentence to put under it
MAX_OUTLET_NAME_WORDS = 5
MAX_SUFFIXES = 3  # such as section, outlet and motto
_DOMAIN_ENDING = re.compile(r"\.[a-z]{2,}$")
_SUFFIX = re.compile(r"(?P<headline>.+)(?P<separator> [-–—·•»/] | :: |[|｜])(?P<suffix>.+)")


def choose_headline(articles: Sequence[StoryArticle], language: str = "") -> str:
    """Returns the story's headline, without its outlet's name, or "" if no article has one."""
    if not articles:
        return ""
    return " ".join(clean_headline(articles[find_headline_article(articles, language)]).split())


def find_headline_article(articles: Sequence[StoryArticle], language: str = "") -> int:
    """Returns the index of the article that gives the headline, in `language` if a report has it.

    Raises ValueError if there are no articles.
    """
    if not articles:
        raise ValueError("A story without articles has no headline.")
    if len(articles) == 1:
        return 0
    best = find_best_headline(select_reports(articles, language))
    titled = (index for index, article in enumerate(articles) if article.title.strip())
    return best if articles[best].title.strip() else next(titled, best)


def find_best_headline(reports: Reports) -> int:
    """Returns the index of the report whose headline is plain, recent and borne out by the others."""
    titles = {index: clean_headline(article) for index, article in reports.articles.items()}
    terms = {index: set(extract_terms(title, reports.language)) for index, title in titles.items()}
    sentences = {
        index: list(islice(extract_sentences(article.text, reports.language), LEAD_SENTENCES))
        for index, article in reports.articles.items()
    }
    has_opening = {
        index: any(stands_alone(s, reports.language) for s in sentences[index]) for index in titles
    }
    leads = {
        index: set(
            extract_terms((" ".join(sentences[index]) or article.text)[:LEAD_CHARACTERS], reports.language)
        )
        for index, article in reports.articles.items()
    }
    voters = {original: index for index, original in reports.originals.items()}  # copies share one vote
    mentions: defaultdict[str, float] = defaultdict(float)
    for index in voters.values():
        for term in *terms[index], *leads[index]:
            mentions[term] += reports.freshness[index]

    def agreement(index: int, own_terms: set[str]) -> float:
        """Returns how much the other reports' headlines and leads use these terms."""
        voter = voters[reports.originals[index]]
        own_votes = reports.freshness[voter] * (len(own_terms & terms[voter]) + len(own_terms & leads[voter]))
        return (1 + fsum(mentions[term] for term in own_terms) - own_votes) / sqrt(len(own_terms) + 4)

    def score(index: int) -> tuple[bool, bool, float]:
        title = titles[index]
        # A sidelight's headline may use the story's words too, but its lead gives it away.
        centrality = sqrt(agreement(index, terms[index]) * agreement(index, terms[index] | leads[index]))
        plainness = rate_plainness(title, reports.articles[index], reports.language)
        plainness *= 1 if has_opening[index] else NO_OPENING_FACTOR
        return bool(title), not reports.is_outdated(title), centrality * plainness * reports.freshness[index]

    return max(titles, key=score)


def clean_headline(article: StoryArticle) -> str:
    """Returns the article's title without suffixes such as " | Harbor Gazette"."""
    title = article.title.strip()
    headline, bar, rest = title.partition(" | ")
    if bar and len(headline.split()) > MAX_OUTLET_NAME_WORDS and names_outlet(rest, article.outlet):
        title = headline
    for _ in range(MAX_SUFFIXES):
        if (parts := _SUFFIX.fullmatch(title)) and _is_branding(parts, article):
            title = parts["headline"].rstrip()
    return title


def names_outlet(text: str, outlet: str) -> bool:
    name = " ".join(tokenize(outlet)).removeprefix("the ")
    return bool(name) and f" {name} " in f" {' '.join(tokenize(text))} "


def _is_branding(parts: re.Match[str], article: StoryArticle) -> bool:
    suffix = parts["suffix"].strip()
    letters, outlet = ("".join(tokenize(name)).removeprefix("the") for name in (suffix, article.outlet))
    if len(suffix.split()) > MAX_OUTLET_NAME_WORDS:
        return False
    if letters and outlet and (letters.startswith(outlet) or outlet.startswith(letters)):
        return True
    site_name = "".join(tokenize(_DOMAIN_ENDING.sub("", article.outlet)))
    if len(site_name) > 1 and tokenize(_DOMAIN_ENDING.sub("", suffix))[-1:] == [
        site_name
    ]:  # "Cars on Gazette"
        return True
    if len(suffix.split()) > len(parts["headline"].split()):
        return False
    if parts["separator"] in "|｜":
        return True
    # A score or a speaker may also follow a dash, but those have digits or appear in the text.
    is_name = all(word[0].isupper() or word in ENGLISH_STOP_WORDS for word in suffix.split())
    return is_name and suffix[:1].isupper() and suffix.casefold() not in article.text.casefold()
