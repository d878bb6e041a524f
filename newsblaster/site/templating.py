"""The Jinja environment, and what every template may use."""

import re
import traceback
from datetime import datetime, tzinfo
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from babel import Locale, localedata
from jinja2 import Environment, StrictUndefined, TemplateNotFound
from jinja2.ext import Extension
from markupsafe import Markup

from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.site import paths
from newsblaster.site.csp import content_security_policy
from newsblaster.site.quotes import paragraphs, shorten, without_repeats
from newsblaster.site.scores import keep_scores_whole
from newsblaster.site.template_folders import template_folders
from newsblaster.site.template_loader import TemplateLoader
from newsblaster.site.template_runtime import SiteEnvironment, create_fragment_cache, create_gettext
from newsblaster.site.translations import Translator, get_translator
from newsblaster.store import keywords

CONTROLS_NOT_IN_XML = bytes(code for code in range(32) if code not in b"\t\n\r")
DESK = re.compile(r"desk/(?!refusal|first-edition)")  # the templates that only the editor sees
# Templates read these names, so they are spelled out here and stay the same whatever the store calls them.
KEYWORD_CORRECTIONS = SimpleNamespace(
    MISSING=keywords.MISSING, WRONG=keywords.WRONG, TASKS=keywords.TASKS, LONGEST=keywords.LONGEST
)
MAX_FRAGMENTS = 10_000  # of about 2 kB each
INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)


class Unindent(Extension):
    """Takes the indentation out of a page's template as it is loaded, unless white space may matter in it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        is_plain = name and name.endswith(".html") and not re.search("<pre|<textarea", source, re.IGNORECASE)
        return INDENTATION.sub("", source) if is_plain else source


def create_environment(config: Config) -> Environment:
    """Returns the environment of the readers' pages. Its `desk` is the editor's, in English."""
    templates = _create_environment(config, get_translator(config))
    templates.extend(desk=_create_environment(config, Translator()))
    return templates


def _create_environment(config: Config, translator: Translator) -> Environment:
    templates = SiteEnvironment(
        loader=TemplateLoader(template_folders(config), encoding="utf-8-sig"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,
        extensions=["jinja2.ext.i18n", Unindent],
    )
    _install_translator(templates, translator, config.schedule.zone)
    templates.filters |= {"counted": counted, "without_repeats": without_repeats, "lang": language_attributes}
    templates.filters |= {"shorten": shorten, "paragraphs": paragraphs, "web": web}
    templates.filters["keep_scores_whole"] = keep_scores_whole
    templates.filters["slug"] = lru_cache(4096)(paths.slug)
    templates.globals |= {
        "site": config.site,
        "tasks": config.tasks,
        "paths": paths,
        "sees": config.has_image_model,
        "correcting": KEYWORD_CORRECTIONS,
        # A user's copy of a template may show more in a fragment than the inputs that it names.
        "cached": create_fragment_cache(0 if config.site.templates else MAX_FRAGMENTS),
        "policy": _policy(config),
    }
    return templates


def _install_translator(templates: Environment, translator: Translator, zone: tzinfo | None) -> None:
    def moment(time: str) -> str:
        if "T" not in time:
            return translator.short_day(time)
        given = datetime.fromisoformat(time)
        return translator.moment(given.astimezone(zone) if given.tzinfo else given)

    templates.policies["ext.i18n.trimmed"] = True
    templates.install_gettext_callables(  # type: ignore[attr-defined]
        translator.catalog.find,
        translator.find_plural,
        newstyle=True,
        pgettext=lambda context, message: translator.catalog.find(message, context),
    )
    formats = translator.day, translator.short_day, translator.month, translator.number, translator.percent
    for function in moment, translator.category, translator.language_name, *formats:
        templates.filters[function.__name__] = lru_cache(4096)(function)
    is_translated = translator.language == translator.message_language
    templates.globals |= {
        "_": create_gettext(translator),
        "language": translator.language,
        "message_language": translator.message_language,
        "direction": translator.locale.text_direction,
        "date_lang": "" if is_translated else " " + language_attributes(translator.language),
    }


def render_template(templates: Environment, name: str, page: str, values: dict[str, Any]) -> bytes:
    if DESK.match(name):
        templates = templates.desk  # type: ignore[attr-defined]
    try:
        text = templates.get_template(name).render(values, page=page, root=paths.root_from(page))
    except Exception as error:  # a user's template can raise anything
        reason = f"there is no template {error}" if isinstance(error, TemplateNotFound) else error
        raise InputError(
            f"{_template_location(error) or name}: {reason}. The site stays as it was."
        ) from error
    return _encode(text)


def _encode(text: str) -> bytes:
    """Leaves out what XML forbids: two noncharacters, surrogates, and most control characters."""
    encoded = text.replace("\ufffe", "").replace("\uffff", "").encode(errors="ignore")
    return encoded.translate(None, CONTROLS_NOT_IN_XML)


@lru_cache(256)
def language_attributes(language: str) -> Markup:
    """Returns `lang` and `dir` for a text. Right-to-left text may well begin with a name in Latin letters."""
    if not language:
        return Markup('dir="auto"')
    code = language.partition("-")[0]
    is_rtl = code.isalpha() and localedata.exists(code) and Locale.parse(code).text_direction == "rtl"
    return Markup('lang="{}" dir="{}"').format(language, "rtl" if is_rtl else "auto")


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def web(url: str) -> str:
    """Returns a crawled URL if it is safe to link to, and "#" otherwise."""
    return url if url.lower().startswith(("http://", "https://")) else "#"


def _policy(config: Config) -> str:
    server = urlsplit(config.site.feedback_url or "")
    return content_security_policy([f"{server.scheme}://{server.netloc}"] if server.netloc else [])


def _template_location(error: Exception) -> str | None:
    """Returns the template file and line of an error, which Jinja puts into the traceback."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).suffix != ".py"]
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else None
