"""Divides general news between the home section and World, by where it happens."""

from dataclasses import replace
from functools import cache

import numpy as np
from babel.languages import get_official_languages
from scipy.special import expit

from pipeline.classify.default.batch import SampleBatch
from pipeline.classify.default.seed_examples import SeedExamples
from pipeline.classify.default.zero_shot import ZeroShotClassifier
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample
from pipeline.classify.taxonomy import SECTION, UNITED_STATES, US_LABEL, WORLD_LABEL
from pipeline.encoders import Encoders
from pipeline.names.places import INTERNATIONAL, country_of_url, locate

# These weights are logits of the home section against World.
HOME_PLACE_WEIGHT, FOREIGN_PLACE_WEIGHT = 6.0, -7.0  # relations with another country are World
OUTLET_WEIGHT = 3.0
HOME_LANGUAGE_WEIGHT, FOREIGN_LANGUAGE_WEIGHT = 1.0, -2.0
US_WORDING_WEIGHT = 0.9
MIN_PROBABILITY_TO_LOCATE = 0.01  # of general news; below it, the gazetteer is not worth its time

US_OR_WORLD = replace(
    SECTION, categories=tuple(c for c in SECTION.categories if c.id in (US_LABEL, WORLD_LABEL))
)


class HomeSectionModel:
    """Gives the home section its share of the general news, which the topic model knows only as World."""

    def __init__(self, seeds: SeedExamples, encoders: Encoders) -> None:
        self._country = seeds.task.country
        self._home, self._world = (
            seeds.task.labels.index(seeds.current_ids[label]) for label in (US_LABEL, WORLD_LABEL)
        )
        self._us_or_world = ZeroShotClassifier(SeedExamples(US_OR_WORLD, encoders), encoders)

    def divide(self, batch: SampleBatch, topics: Scores) -> Scores:
        """Returns the topics' probabilities with a column for the home section."""
        rows = np.insert(topics, self._home, 0, axis=1)
        general = rows[:, self._world]
        needs_places = general >= MIN_PROBABILITY_TO_LOCATE
        places = list(map(self._score_places, batch.samples, batch.main_texts.languages, needs_places))
        logits = self._score_wording(batch) + places
        rows[:, self._home], rows[:, self._world] = general * expit(logits), general * expit(-logits)
        return rows

    def _score_wording(self, batch: SampleBatch) -> Scores:
        """Scores what marks U.S. news without naming a place, such as its parties, offices and people."""
        us, world = np.log(self._us_or_world.predict_proba(batch)).T
        logits = us - world if self._country == UNITED_STATES else np.minimum(world - us, 0)
        return np.asarray(US_WORDING_WEIGHT * logits)

    def _score_places(self, sample: Sample, language: str, needs_places: bool) -> float:
        """Scores the places in the text, and the outlet's country as far as they leave the answer open."""
        outlet, text = country_of_url(sample.url), sample.text or sample.caption
        if not (sample.title + text).strip():
            return 0
        countries = locate(sample.title, text, language, outlet) if needs_places else {}
        located, home = sum(countries.values()), countries.get(self._country, 0)
        if outlet:
            hint = OUTLET_WEIGHT if outlet == self._country else -OUTLET_WEIGHT
        else:
            hint = (
                HOME_LANGUAGE_WEIGHT if language in _languages_of(self._country) else FOREIGN_LANGUAGE_WEIGHT
            )
        # Home news often mentions a continent or an international body, so those count half.
        foreign = located - home - countries.get(INTERNATIONAL, 0) / 2
        return HOME_PLACE_WEIGHT * home + FOREIGN_PLACE_WEIGHT * foreign + (1 - located) * hint


@cache
def _languages_of(country: str) -> frozenset[str]:
    return frozenset(code.partition("_")[0] for code in get_official_languages(country, de_facto=True))
