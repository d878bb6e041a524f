"""Turns headlines, leads, captions and credits into the names that the archive keeps."""

from collections.abc import Iterator, Mapping, Sequence

from newsblaster.config import Config
from newsblaster.labelling.names import place_name
from newsblaster.store import names
from newsblaster.store.names import Name
from newsblaster.store.naming_queue import Wording
from pipeline.encoders.repository import ModelRepository
from pipeline.names.credits import parse_credit
from pipeline.names.people import find_people_in_batch
from pipeline.names.places import find_country, find_places
from pipeline.names.recognizer import PersonRecognizer
from pipeline.progress import Progress
from pipeline.text.tokens import ENGLISH

MIN_LEAD_LENGTH = 100  # a shorter first paragraph is often only a dateline or a standfirst
MAX_LEAD_LENGTH = 400


def load_recognizer(config: Config, progress: Progress) -> PersonRecognizer | None:
    return PersonRecognizer(ModelRepository(model, progress)) if (model := config.name_model) else None


def find_in_wordings(
    wordings: Mapping[str, Sequence[Wording]], recognizer: PersonRecognizer | None
) -> dict[str, list[Name]]:
    """Returns each item's names. Without a recognizer, there are no people among them."""
    texts = {item: list(map(_to_text, found)) for item, found in wordings.items()}
    distinct = list(dict.fromkeys(text for found in texts.values() for text in found))
    # A surname alone could be anybody's.
    tagged = find_people_in_batch(distinct, recognizer, full_names_only=True) if recognizer else []
    people = dict(zip(distinct, tagged, strict=False))
    named = {}
    for item in wordings:
        full_names = [name for text in texts[item] for name in people.get(text, ())]
        found = (
            *(names.make(names.PERSON, " ".join(name.split())) for name in full_names),
            *_find_places(texts[item], full_names),
            *_find_credits(wordings[item]),
        )
        named[item] = [name for name in found if len(name.name) <= names.MAX_LENGTH]
    return named


def _to_text(wording: Wording) -> tuple[str, str]:
    """Returns a caption, or a headline with its lead, and the language."""
    text = wording.text
    if wording.title:
        lead = text[:MIN_LEAD_LENGTH] + text[MIN_LEAD_LENGTH:].partition("\n")[0]
        if len(lead) > MAX_LEAD_LENGTH:  # cut at punctuation, so as not to leave half a name
            lead = lead[: max(lead.rfind(mark, 0, MAX_LEAD_LENGTH) for mark in ".,。")]
        text = f"{wording.title}\n{lead}"
    return text, wording.language or ENGLISH


def _find_places(texts: Sequence[tuple[str, str]], people: Sequence[str]) -> Iterator[Name]:
    """Yields the country where it happens, and the other places."""
    places = dict.fromkeys(place_name(place) for text in texts for place in find_places(*text, people))
    if code := next(filter(None, (find_country(*text) for text in texts)), None):
        yield (country := names.make(names.COUNTRY, code))
        places.pop(country.name, None)
    yield from (names.make(names.PLACE, name) for name in places if name)


def _find_credits(wordings: Sequence[Wording]) -> Iterator[Name]:
    for wording in wordings:
        credited = zip((names.PHOTOGRAPHER, names.AGENCY), parse_credit(wording.credit), strict=True)
        yield from (names.make(kind, name) for kind, name in credited if name)
