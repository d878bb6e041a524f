"""Articles in, stories out: which articles belong together, what they say, and how much they matter."""

from pipeline.stories.headlines import headline
from pipeline.stories.records import Clustering, Document, Sentence
from pipeline.stories.summaries import summarize
from pipeline.stories.syndication import independent_outlets
from pipeline.stories.tracking import LIVE_FOR, cluster

__all__ = [
    "LIVE_FOR",
    "Clustering",
    "Document",
    "Sentence",
    "cluster",
    "headline",
    "independent_outlets",
    "summarize",
]
