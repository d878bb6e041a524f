"""The Jinja environment, and what every template may use."""

import re
import traceback
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateNotFound

from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.site import paths
from newsblaster.site.assets import template_folders
from newsblaster.site.csp import content_security_policy
from newsblaster.site.quotes import paragraphs, shorten, without_repeats
from newsblaster.store import keywords

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Templates read these names, so they are spelled out here and stay the same whatever the store calls them.
KEYWORD_CORRECTIONS = SimpleNamespace(
    MISSING=keywords.MISSING, WRONG=keywords.WRONG, TASKS=keywords.TASKS, LONGEST=keywords.LONGEST
)


def create_environment(config: Config) -> Environment:
    zone = config.schedule.zone

    @lru_cache(4096)
    def moment(time: str) -> str:
        if "T" not in time:
            return short_day(time)
        given = datetime.fromisoformat(time)
        local = given.astimezone(zone) if given.tzinfo else given
        return f"{local:%b} {local.day}, {local:%Y, %H:%M} {local.tzname() or 'local time'}"

    templates = Environment(
        loader=FileSystemLoader(template_folders(config)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"moment": moment, "day": day, "month": month, "counted": counted}
    templates.filters |= {"short_day": short_day, "without_repeats": without_repeats}
    templates.filters |= {"shorten": shorten, "paragraphs": paragraphs, "slug": paths.slug, "web": web}
    templates.globals |= {
        "site": config.site,
        "tasks": config.tasks,
        "paths": paths,
        "sees": config.has_image_model,
        "correcting": KEYWORD_CORRECTIONS,
        "policy": _policy(config),
    }
    return templates


def render_template(templates: Environment, name: str, page: str, values: dict[str, Any]) -> bytes:
    try:
        text = templates.get_template(name).render(values, page=page, root=paths.root_from(page))
    except Exception as error:  # a user's template can raise anything
        reason = f"there is no template {error}" if isinstance(error, TemplateNotFound) else error
        raise InputError(
            f"{_template_location(error) or name}: {reason}. The site stays as it was."
        ) from error
    return NOT_IN_XML.sub("", text).encode()


def day(iso_date: str) -> str:
    parsed = date.fromisoformat(iso_date)
    return f"{parsed:%A, %B} {parsed.day}, {parsed.year}"


def short_day(iso_date: str) -> str:
    parsed = date.fromisoformat(iso_date)
    return f"{parsed:%b} {parsed.day}, {parsed.year}"


def month(iso_month: str) -> str:
    return f"{date.fromisoformat(f'{iso_month}-01'):%B %Y}"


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
