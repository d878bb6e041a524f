"""Computes what articles are compared by: terms and names, embeddings, photos, outlet and time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from math import hypot, log, sqrt
from sys import intern

from pipeline.encoders import Encoders
from pipeline.stories.clustering.boilerplate import remove_boilerplate
from pipeline.stories.clustering.clusters import ArticleCluster
from pipeline.stories.clustering.embeddings import embed_articles, is_multilingual
from pipeline.stories.headlines import LEAD_CHARACTERS, clean_headline
from pipeline.stories.records import StoryArticle
from pipeline.text.languages import detect_language
from pipeline.text.tokens import ENGLISH, extract_terms

EMBEDDING_WEIGHT = 0.4  # the embedding's share of similarity; terms have the rest
PHOTO_WEIGHT = 0.1  # a shared photo only decides a close call, because outlets also reuse file photos
MAX_CHARACTERS = 2500
HEADLINE_WEIGHT = 4
MAX_TERMS = 80  # the heaviest are kept
IDF_SMOOTHING = 200  # is added to the article count, or in a small batch shared terms would seem common
HALF_SPARSE_AT = 12  # terms
SECONDS_PER_DAY = timedelta(days=1).total_seconds()


def vectorize(articles: Sequence[StoryArticle], encoders: Encoders) -> Iterator[ArticleCluster]:
    """Yields a cluster of one for each article."""
    articles = remove_boilerplate(articles)
    languages = [detect_language(article.title, article.text, article.language) for article in articles]
    can_embed_all = set(languages) == {ENGLISH} or is_multilingual(encoders)
    embeddings = embed_articles(articles, encoders)
    for index, tfidf in enumerate(_tfidf(articles, languages)):
        article = articles[index]
        share = EMBEDDING_WEIGHT if tfidf and (can_embed_all or languages[index] == ENGLISH) else 0
        scale = sqrt(1 - share) / (hypot(*tfidf.values()) or 1)
        term_weights = {term: weight * scale for term, weight in tfidf.items()}
        for photo in sorted(article.photos):
            term_weights[f"photo {photo}"] = sqrt(PHOTO_WEIGHT / len(article.photos))
        yield ArticleCluster(
            members=[index],
            embedding=embeddings[index] * sqrt(share),
            term_weights=term_weights,
            sparseness=1 / (1 + (len(tfidf) / HALF_SPARSE_AT) ** 2),
            days=[article.published.timestamp() / SECONDS_PER_DAY] if article.published else [],
            outlets={article.outlet} - {""},
            stories=[] if article.story is None else [article.story],
        )


def _tfidf(articles: Sequence[StoryArticle], languages: Sequence[str]) -> Iterator[dict[str, float]]:
    # Rarity is judged within each language, or a rare language's commonest words would stand out.
    terms_by_article = [_weighted_terms(*pair) for pair in zip(articles, languages, strict=True)]
    article_counts = Counter(languages)
    document_frequencies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for language, terms in zip(languages, terms_by_article, strict=True):
        document_frequencies[language].update(set(terms))
    for language, terms in zip(languages, terms_by_article, strict=True):
        total, frequency = article_counts[language] + IDF_SMOOTHING, document_frequencies[language]
        weights = {term: count**0.75 * log(total / frequency[term]) for term, count in Counter(terms).items()}
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:MAX_TERMS]
        yield {term: weights[term] for term in heaviest}


def _weighted_terms(article: StoryArticle, language: str) -> list[str]:
    # The headline's terms count several times, and the lead's twice.
    terms = extract_terms(clean_headline(article), language) * HEADLINE_WEIGHT
    terms += extract_terms(f"{article.text[:LEAD_CHARACTERS]} {article.text[:MAX_CHARACTERS]}", language)
    return list(map(intern, terms))
