"""The records of the gazetteer and of what it finds."""

from dataclasses import dataclass
from enum import StrEnum

INTERNATIONAL = "ZZ"  # stands for continents, seas and international bodies; ISO 3166 leaves it unassigned


class Kind(StrEnum):
    COUNTRY = "country"
    REGION = "region"
    CITY = "city"
    LANDMARK = "landmark"
    INSTITUTION = "institution"
    DEMONYM = "demonym"


@dataclass(frozen=True)
class Place:
    name: str  # as the text spells it
    country: str  # ISO 3166-1 alpha-2, or INTERNATIONAL
    kind: Kind
