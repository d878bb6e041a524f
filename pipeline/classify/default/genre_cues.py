"""Finds the labels and stock phrases that give away an article's genre."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pipeline.classify.default import seed_data
from pipeline.classify.default.dated_headlines import is_title_and_date
from pipeline.classify.default.publishers import PublisherSection
from pipeline.classify.protocols import Scores
from pipeline.classify.records import Sample

# These weights are logits.
LABEL_WEIGHT, AMBIGUOUS_LABEL_WEIGHT = 20, 2
PHRASE_WEIGHTS = {"phrases": 3.0, "weak_phrases": 0.75}
OPENING_WEIGHT = 1.5
TITLE_AND_DATE_WEIGHT = 2.0  # for filler
LEAD_FRACTION = 0.6  # of a phrase's weight, where it is in the lead and not in the headline
MAX_PHRASES = 3  # of one kind
MAX_CHARACTERS = 300  # of a headline, a lead or a label

BRACKETED = re.compile(r"[\[(【]([^\[\]()【】]+)[\])】]")
TAG_SEPARATOR = re.compile(r"[:|/>•]|\s[-\u2013\u2014]\s|(?<=[A-Z]{4})\.\s")
QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|(?<!\w)[\'\u2018].*?[\'\u2019](?!\w)')
ACCENT = re.compile("[\u0300-\u036f]")
PUNCTUATION = re.compile(r"[^\w$€%*#]+|_")
LARGE_SUM = re.compile(r"[$€]# ?(?:(?:m|b|tr)illion|[mbt]n|[mb])\b")  # of money, which is no shop's price
GAP = r"(?: \S+){0,6}? "  # what "..." stands for in a cue
UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


class GenreCueScorer:
    """Returns logits from the cues. `current_ids` maps each built-in genre to its id in the task."""

    def __init__(self, current_ids: Mapping[str, str], classes: Sequence[str]) -> None:
        self._class_count = len(classes)
        self._filler = np.array([label == current_ids.get("filler") for label in classes])
        self._patterns = {
            classes.index(current_ids[genre]): {kind: _compile(cues) for kind, cues in kinds.items()}
            for genre, kinds in seed_data.load_genre_cues().items()
            if genre in current_ids
        }

    def score(self, samples: Sequence[Sample]) -> Scores:
        return np.array(
            [self._score_labels(s) + self._score_phrases(s) + self._score_date(s) for s in samples]
        )

    def is_labelled(self, sample: Sample) -> bool:
        """Whether the publisher's own markup decides the genre."""
        return bool(self._score_labels(sample).max() >= LABEL_WEIGHT)

    def _score_labels(self, sample: Sample) -> Scores:
        title, scores = sample.title[:MAX_CHARACTERS], np.zeros(self._class_count)
        bracketed = [_normalize(tag) for tag in BRACKETED.findall(title)]
        bracketed += [_normalize(tag[1])] if (tag := BRACKETED.match(sample.text[:MAX_CHARACTERS])) else []
        names = [*sample.genre_hints, sample.publisher_section]
        tags = [tag for name in names for tag in TAG_SEPARATOR.split(name[:MAX_CHARACTERS])]
        tags += PublisherSection.from_sample(sample).folders
        if len(parts := TAG_SEPARATOR.split(title)) > 1:
            tags += parts[0], parts[-1]
        if len(parts := TAG_SEPARATOR.split(sample.text[:MAX_CHARACTERS])) > 1:
            tags.append(parts[0])
        tags = [*map(_normalize, tags), *bracketed]
        for column, patterns in self._patterns.items():
            if "labels" not in patterns:
                continue
            clear, ambiguous = patterns["labels"].fullmatch, patterns["ambiguous_labels"].fullmatch
            if any(map(clear, tags)) or any(map(ambiguous, bracketed)):
                scores[column] = LABEL_WEIGHT
            elif any(map(ambiguous, tags)):
                scores[column] = AMBIGUOUS_LABEL_WEIGHT
        return scores

    def _score_date(self, sample: Sample) -> Scores:
        is_dated = is_title_and_date(sample.title[:MAX_CHARACTERS])
        return np.where(self._filler & is_dated, TITLE_AND_DATE_WEIGHT, 0.0)

    def _score_phrases(self, sample: Sample) -> Scores:
        # What a report quotes says nothing of its own genre.
        title, lead = (
            _normalize(QUOTATION.sub(" ", text[:MAX_CHARACTERS])) for text in (sample.title, sample.text)
        )
        scores = np.zeros(self._class_count)
        for column, patterns in self._patterns.items():
            for kind in patterns.keys() & PHRASE_WEIGHTS.keys():
                in_title, in_lead = (set(patterns[kind].findall(text)) for text in (title, lead))
                count = len(in_title) + LEAD_FRACTION * len(in_lead - in_title)
                scores[column] += PHRASE_WEIGHTS[kind] * min(count, MAX_PHRASES)
            if "openings" in patterns and patterns["openings"].match(title):
                scores[column] += OPENING_WEIGHT
        return scores


def _normalize(text: str) -> str:
    """Returns the start of a text without case, accents or punctuation, and with "#" for each number."""
    folded = ACCENT.sub("", unicodedata.normalize("NFKD", text[:MAX_CHARACTERS].casefold()))
    words = PUNCTUATION.sub(" ", re.sub(r"\d+(?:[.,]\d+)*", "#", folded.replace("£", "$")))
    return LARGE_SUM.sub("# million", re.sub(r"# (?=[€%])", "#", words)).strip()


def _compile(cues: Iterable[str]) -> re.Pattern[str]:
    spaced: list[str] = []
    unspaced: list[str] = []
    for cue in sorted(cues, key=len, reverse=True):
        parts = (re.escape(_normalize(part)).replace(r"\*", r"[\w#]*") for part in cue.split("..."))
        (unspaced if UNSPACED_SCRIPT.search(cue) else spaced).append(GAP.join(parts))
    return re.compile("|".join([rf"(?<!\w)(?:{'|'.join(spaced)})(?!\w)", *unspaced]))
