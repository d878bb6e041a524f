"""Countries and languages, as people type them."""

from typing import Annotated

from pydantic import AfterValidator

from newsblaster.errors import did_you_mean
from newsblaster.identifiers import to_id

COUNTRY_ALIASES = {
    **dict.fromkeys(("us", "u_s", "u_s_a", "america"), "US"),
    **dict.fromkeys(("uk", "u_k", "britain", "great_britain"), "GB"),
    **dict.fromkeys(("england", "scotland", "wales", "northern_ireland"), "GB"),
    **dict.fromkeys(("xk", "kosovo"), "XK"),  # which ISO 3166 lacks
    "holland": "NL",
    "ivory_coast": "CI",
    "korea": "KR",
    "palestine": "PS",
    "turkey": "TR",
    "uae": "AE",
}


def find_country(words: str) -> str | None:
    """Returns the ISO 3166 code for a country's code, or for its name in English or its own language."""
    if (typed := to_id(words).removeprefix("the_")) in COUNTRY_ALIASES:
        return COUNTRY_ALIASES[typed]
    import pycountry
    from babel import Locale, localedata
    from babel.languages import get_official_languages

    try:
        return str(pycountry.countries.lookup(words.strip()).alpha_2)
    except LookupError:
        pass
    for code in (country.alpha_2 for country in pycountry.countries):
        languages = filter(localedata.exists, ("en", *get_official_languages(code, de_facto=True)))
        if any(to_id(Locale.parse(language).territories.get(code, "?")) == typed for language in languages):
            return str(code)
    return None


def require_country(words: str) -> str:
    if to_id(words) and (code := find_country(words)):
        return code
    import pycountry

    guess = did_you_mean(words, [country.name for country in pycountry.countries])
    raise ValueError(f'"{words}" is not a country, such as "AT" or "Austria". {guess}'.strip())


def require_language(words: str) -> str:
    """Returns a tag such as "de" or "pt-BR" for a tag, or for a language's own or English name."""
    from babel import Locale, UnknownLocaleError, localedata

    try:
        locale = Locale.parse(words.strip().replace("_", "-"), sep="-")
        if locale.language != "root":
            return "-".join(filter(None, (locale.language, locale.script, locale.territory)))
    except (ValueError, UnknownLocaleError):
        pass
    for code, name in Locale("en").languages.items():
        is_known = len(code) == 2 and localedata.exists(code)
        if is_known and to_id(words) in (to_id(name), to_id(Locale(code).language_name or name)):
            return str(code)
    raise ValueError(f'"{words}" is not a language, such as "de", "pt-BR" or "German".')


Country = Annotated[str, AfterValidator(require_country)]
Language = Annotated[str, AfterValidator(require_language)]
