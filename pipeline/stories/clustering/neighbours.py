"""Finds the clusters that are worth comparing. An inverted index with short lists keeps the work linear."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import chain

from pipeline.stories.clustering.clusters import ArticleCluster, ClusterPair

MAX_INDEX_TERMS = 16  # a cluster is indexed and looked up by its heaviest terms
MAX_POSTINGS = 40  # the clusters kept under one term
MAX_NEIGHBOURS = 12


def find_candidate_pairs(clusters: Sequence[ArticleCluster]) -> list[ClusterPair]:
    """Pairs each cluster with the few that share most of its heaviest terms. Each pair appears once."""
    frequencies = Counter(chain.from_iterable(cluster.term_weights for cluster in clusters))
    index_terms = [_index_terms(cluster, frequencies) for cluster in clusters]
    postings: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
    for index, weights in enumerate(index_terms):
        for term, weight in weights:
            postings[term].append((weight, index))
    top_postings = {term: nlargest(MAX_POSTINGS, entries) for term, entries in postings.items()}
    pairs = {
        (min(index, other), max(index, other))
        for index, weights in enumerate(index_terms)
        for other in _best_matches(weights, top_postings)
        if other != index
    }
    return [(clusters[first], clusters[second]) for first, second in sorted(pairs)]


def _index_terms(cluster: ArticleCluster, frequencies: Counter[str]) -> list[tuple[str, float]]:
    """Skips terms that no other cluster has. They match nothing, but are often the heaviest."""
    shared = [term for term in cluster.term_weights if frequencies[term] > 1]
    heaviest = sorted(shared, key=cluster.term_weights.__getitem__, reverse=True)[:MAX_INDEX_TERMS]
    return [(term, cluster.term_weights[term] / len(cluster)) for term in heaviest]


def _best_matches(query: list[tuple[str, float]], postings: dict[str, list[tuple[float, int]]]) -> list[int]:
    scores: defaultdict[int, float] = defaultdict(float)
    for term, weight in query:
        for other_weight, other in postings[term]:
            scores[other] += weight * other_weight
    return sorted(scores, key=scores.__getitem__, reverse=True)[: MAX_NEIGHBOURS + 1]
