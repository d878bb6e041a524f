"""What articles are compared by. A cluster is described by the mean of its articles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pipeline.encoders import Encoders, Matrix
from pipeline.stories.clustering.embeddings import embed_english, embed_multilingual
from pipeline.stories.clustering.terms import describe_terms, normalize_rows, to_matrix
from pipeline.stories.records import StoryArticle
from pipeline.text.languages import detect_language

Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Features:
    """Each field has a row for each article or cluster. `terms.Terms` describes the first six."""

    weights: csr_array
    mentions: csr_array
    names: csr_array
    facts: csr_array
    slots: csr_array
    fillers: csr_array
    photos: csr_array
    outlets: csr_array
    languages: Matrix  # the share of each language
    english: Matrix  # embeddings
    multilingual: Matrix
    has_english: Matrix  # the share of articles that have such an embedding
    has_multilingual: Matrix

    def pool(self, groups: Sequence[Sequence[int]]) -> Features:
        """Returns the mean of each group of rows."""
        sizes = np.array([len(group) for group in groups])
        shares = np.repeat(1 / sizes, sizes).astype(np.float32)
        shape = len(groups), len(self.english)
        means = csr_array((shares, np.concatenate(groups), np.append(0, sizes.cumsum())), shape=shape)
        return Features(*(means @ getattr(self, field.name) for field in fields(self)))


def describe(articles: Sequence[StoryArticle], encoders: Encoders) -> Features:
    languages = np.array([detect_language(a.title, a.text, a.language) for a in articles])
    english = embed_english(articles, languages, encoders)
    multilingual = embed_multilingual(articles, languages, encoders)
    return Features(
        *describe_terms(articles, languages),
        photos=normalize_rows(to_matrix((dict.fromkeys(sorted(a.photos), 1) for a in articles), {}), 2),
        outlets=to_matrix(({a.outlet: 1} if a.outlet else {} for a in articles), {}),
        languages=(languages[:, None] == np.unique(languages)).astype(np.float32),
        english=english,
        multilingual=multilingual,
        has_english=np.sign(np.vecdot(english, english)),
        has_multilingual=np.sign(np.vecdot(multilingual, multilingual)),
    )
