"""Tells which endings a place's name can take in a language, as a case, an adjective or a people's name."""

import re

from pipeline.names.gazetteer import MIN_PROMINENCE_TO_INFLECT, MIN_STEM_LENGTH, Entry
from pipeline.names.records import Kind

MAX_ENDING_LENGTH = 3
MAX_ADJECTIVE_ENDING_LENGTH = 7  # "-ijskogo"
_HANGUL = re.compile("[\uac00-\ud7a3]")
_IBERIAN_AND_ITALIAN = None, "i?(?:an|en|in)[aoei]s?|ens[ei]s?|es(?:[aei]s?)?", "[aoei]?s?|he|hi"
_SCANDINAVIAN = "s", "(?:an|es)?i?sk[aet]?|ere?(?:ne|na)?", "[aet]"
_EAST_SLAVIC = (
    "[иіь]?(?:[аеиуыюяі]|[оеє][имю])|ов[іи]",
    "(?:[иі]и?|и?ан|ин|ои)?(?:сь?к|ц)(?:[аеиоуыі][а-яі]{0,2})|[ая]н[аеиыу]?",
    "[а-яі]{1,3}",
)
# The folded endings of a name's cases, of what is derived from the name, and of an adjective.
_ENDINGS: dict[str, tuple[str | None, str, str]] = {
    "de": ("s", "(?:n|i?an|es)?(?:er(?:n|s|in|innen)?|i?sch(?:e[mnrs]?)?)", "e[mnrs]?"),
    "nl": ("s", "se?|a?anse?|e?[ae]rs?|[ae]nen", "e"),
    "fr": (None, "(?:ais|a?in|i?enn?|an)e?s?", "n?e?s?"),
    **dict.fromkeys(("es", "pt", "it"), _IBERIAN_AND_ITALIAN),
    **dict.fromkeys(("sv", "da", "no", "nb"), _SCANDINAVIAN),
    **dict.fromkeys(("ru", "uk"), _EAST_SLAVIC),
}


def takes_ending(entry: Entry, key: str, ending: str, language: str) -> bool:
    """In a language that has no list of endings, any short ending will do."""
    if not ending:
        return not entry.is_stem
    if entry.prominence < MIN_PROMINENCE_TO_INFLECT or entry.is_acronym:
        return False
    if len(key) < MIN_STEM_LENGTH and not _HANGUL.match(key):  # a Hangul character is a whole syllable
        return False
    if language not in _ENDINGS:
        forms_adjective = entry.kind in {Kind.COUNTRY, Kind.DEMONYM} and len(key) > MIN_STEM_LENGTH
        return len(ending) <= (MAX_ADJECTIVE_ENDING_LENGTH if forms_adjective else MAX_ENDING_LENGTH)
    cases, derived, adjective = _ENDINGS[language]
    if entry.kind is Kind.DEMONYM:
        return bool(re.fullmatch(adjective, ending))
    can_derive = entry.kind is Kind.COUNTRY or not entry.is_stem  # "Sommer" does not come from "Somme"
    return bool((cases and re.fullmatch(cases, ending)) or (can_derive and re.fullmatch(derived, ending)))
