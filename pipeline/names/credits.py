"""Splits a photo's credit into photographer and agency."""

import re

# Each agency's name and its spellings. The first match wins, so distributors follow those they distribute.
AGENCIES = {
    "Reuters": "(?i:reuters)",
    "AFP": "AFP|(?i:agence france.presse)",
    "AP": "AP|(?i:associated press)",
    "EPA": "EPA",
    "dpa": "(?i:dpa)",
    "PA": "PA",
    "APA": "APA",
    "EFE": "EFE",
    "ANSA": "ANSA",
    "TASS": "TASS|ТАСС",
    "Anadolu": "(?i:anadolu)",
    "Xinhua": "(?i:xinhua)",
    "Bloomberg": "(?i:bloomberg)",
    "Getty Images": "(?i:getty)",
    "Shutterstock": "(?i:shutterstock)",
    "Alamy": "(?i:alamy)",
    "Imago": "(?i:imago)",
}
_SEPARATOR = re.compile(r"[/|,;:©()]|\s[-–—]\s|\b(?:via|for|by)\b")
_FILLER = re.compile(
    r"(?i)(?:file|pool|photo(?:graph)?|foto|handout|stringer|staff|credit|picture.alliance| )*"
)


def parse_credit(credit: str) -> tuple[str, str]:
    """Returns the photographer and the agency, each "" if the credit names none."""
    parts = [part.strip() for part in _SEPARATOR.split(credit) if not _FILLER.fullmatch(part.strip())]
    others = [part for part in parts if not _known_agency(part)]
    photographer = next((part for part in others if _is_personal_name(part)), "")
    agency = _known_agency(credit) or next((part for part in others if part != photographer), "")
    return photographer.title() if photographer.isupper() else photographer, agency


def _known_agency(text: str) -> str:
    return next((name for name, pattern in AGENCIES.items() if re.search(rf"\b(?:{pattern})\b", text)), "")


def _is_personal_name(text: str) -> bool:
    is_organization = re.search(r"(?i)\b(?:the|news|press|images|agency|media|times|office|of)\b|\d", text)
    return 2 <= len(text.split()) <= 4 and not is_organization
