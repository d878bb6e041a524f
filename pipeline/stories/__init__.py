"""Articles in, stories out: which articles belong together, what they say, and how much they matter."""

from pipeline.stories.clustering.tracking import LIVE_PERIOD, cluster, link_stories
from pipeline.stories.headlines import choose_headline, find_headline_article
from pipeline.stories.records import Clustering, StoryArticle, SummarySentence
from pipeline.stories.summarization.summarizer import summarize
from pipeline.stories.syndication import count_independent_outlets

__all__ = [
    "LIVE_PERIOD",
    "Clustering",
    "StoryArticle",
    "SummarySentence",
    "choose_headline",
    "cluster",
    "count_independent_outlets",
    "find_headline_article",
    "link_stories",
    "summarize",
]
