"""Splits a photo's credit into photographer and agency."""

import re
import unicodedata

# Each agency's name and its spellings. The first match wins, so distributors follow those they distribute.
AGENCIES = {
    "Reuters": "(?i:reuters|рейтер)",
    "AFP": "AFP|(?i:agence france.presse)",
    "AP": "AP|(?i:associated press)",
    "EPA": "EPA",
    "dpa": "(?i:dpa)",
    "PA": "PA|Press Association",
    "APA": "APA",
    "EFE": "EFE",
    "ANSA": "ANSA",
    "TASS": "TASS|ТАСС",
    "Anadolu": "(?i:anadolu)",
    "Xinhua": "(?i:xinhua)",
    "Bloomberg": "(?i:bloomberg)",
    "Getty Images": "(?i:getty(?:images)?|istock(?:photo)?)",
    "Shutterstock": "(?i:shutterstock)",
    "Alamy": "(?i:alamy)",
    "Imago": "(?i:imago)",
    "picture alliance": "(?i:picture.alliance)",
}
_KNOWN_AGENCIES = {name: re.compile(rf"\b(?:{pattern})\b") for name, pattern in AGENCIES.items()}
MAX_CREDIT_LENGTH = 300
MAX_NAME_WORDS = 4
_SEPARATOR = re.compile(r"[/|,;:©()+\u200b]|\s[-–—]\s|\b(?:via|for|für|pour|by)\s")
_LABEL = (
    r"(?:file|pool|photos?|photograph|fotos?|bild|image|illustration|montage|collage|screenshot|archive?|handout"
    r"|stringer|st[rf]|staff|contributor|uncredited|supplied|courtesy(?: of)?|credit|copyright|left|right|inc"
    r"|фото|коллаж)"
)
_LABELS_AT_ENDS = re.compile(rf"^(?:{_LABEL}(?:\W+|$))+|(?:\W+{_LABEL})+$", re.I)
_LICENCE = re.compile(
    r"\b(?:licen[cs]ed? under |licen[cs]e |lizenz )?(?:"
    r"(?:CC[ -]?(?:0|zero|BY)|creative commons(?: attribution)?)"
    r"(?:[ -](?:BY|SA|NC|ND|share.?alike|\d\.\d|(?-i:DE|IGO)|generic|unported|international|universal|deed))*"
    r"|public domain|gemeinfrei|domaine public|dominio público|GFDL|fair use|(?:all|some) rights reserved"
    r")(?: licen[cs]e)?\b",
    re.I,
)
_DATE = re.compile(r"(?:[^\W\d]+\.? )?[\d\W]+")
_ORGANIZATION = re.compile(
    r"\d|\b(?:the|of|news\w*|press|images|pictures|agency|agencia|agentur|media|times|post|daily|echo|live|wire"
    r"|office|court|police|polizei|ministry|department|university|museum|institute|government|army|navy|force"
    r"|services?|systems|technologies|productions|studios?|corp|group|world|photography|tv|rf)\b",
    re.I,
)
_ACRONYM = re.compile("[A-Z]{3,}")


def parse_credit(credit: str) -> tuple[str, str]:
    """Returns the photographer and the agency, each "" if the credit names none."""
    credit = " ".join(unicodedata.normalize("NFKC", credit[:MAX_CREDIT_LENGTH]).split())
    parts = [_remove_labels(part) for part in _SEPARATOR.split(_LICENCE.sub("/", credit))]
    others = [part for part in parts if part and not _known_agency(part) and not _DATE.fullmatch(part)]
    people = [part for part in others if _is_personal_name(part)]
    # Of two parts that look like personal names, the second is the photographer's employer.
    photographer = people[0] if people else ""
    agency = _known_agency(credit) or next((part for part in others if part != photographer), "")
    return photographer.title() if photographer.isupper() else photographer, agency


def _remove_labels(part: str) -> str:
    """Returns "Ana Ruiz" for "Photo Ana Ruiz.", and for a name that a page repeats."""
    part = re.sub(r"(?<!\b[JS]r)(?<!\b\w)\.+$", "", part.strip())
    return re.sub(r"^(.+ .+) \1$", r"\1", _LABELS_AT_ENDS.sub("", part))


def _known_agency(text: str) -> str:
    return next((name for name, pattern in _KNOWN_AGENCIES.items() if pattern.search(text)), "")


def _is_personal_name(text: str) -> bool:
    words = text.split()
    if not 2 <= len(words) <= MAX_NAME_WORDS or words[0].islower() or words[-1].islower():
        return False
    starts_with_acronym = _ACRONYM.fullmatch(words[0]) and not text.isupper()  # but "Ana RUIZ" is a person
    return not starts_with_acronym and not _ORGANIZATION.search(text)
