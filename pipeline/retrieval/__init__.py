"""Finds photos by a description, a passage or an example, and groups them into themes."""

from pipeline.retrieval.index import Hit, PhotoIndex
from pipeline.retrieval.multilingual import encode_captions
from pipeline.retrieval.queries import Query, encode_queries, encode_query

__all__ = ["Hit", "PhotoIndex", "Query", "encode_captions", "encode_queries", "encode_query"]
