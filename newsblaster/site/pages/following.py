"""Renders the Following page, and the list of files that a browser saves to read offline."""

import json
from pathlib import Path

from newsblaster.site import paths
from newsblaster.site.assets import build_assets
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.pages.editions import Edition, build_edition, render_front_page
from pipeline.files import content_key

MAX_OFFLINE_STORIES = 150
STORIES_PER_PART = 30


def render_latest_edition(context: RenderContext, key: str) -> RenderedFiles:
    """Returns the front page's files together with these, which change whenever it does."""
    rendered, latest = render_front_page(context, key), build_edition(context, context.editions[-1])
    rendered.files |= _render_following(context, latest)
    rendered.files[paths.OFFLINE] = _offline_listing(context, latest, rendered)
    rendered.files[paths.FRONT] = rendered.files.pop(paths.FRONT)  # the front page is written last
    return rendered


def _render_following(context: RenderContext, latest: Edition) -> dict[str, bytes | Path]:
    """Renders the page with the edition's first cards. The others are in parts, so that no page is large."""
    starts = range(0, len(latest.cards) or 1, STORIES_PER_PART)
    first, *others = (latest.cards[start : start + STORIES_PER_PART] for start in starts)
    parts = {paths.following_part(number): cards for number, cards in enumerate(others, 2)}
    files = context.render_page("following.html", paths.FOLLOWING, edition=latest, cards=first, parts=parts)
    for path, cards in parts.items():
        files |= context.render_page("following-cards.html", path, edition=latest, cards=cards)
    return files


def _offline_listing(context: RenderContext, latest: Edition, rendered: RenderedFiles) -> bytes:
    pages = {path: content for path, content in rendered.files.items() if path.endswith(".html")}
    assets = build_assets(context.config)
    contents = (content for content in (pages | assets).values() if isinstance(content, bytes))
    stories = [card.page for card in latest.cards[:MAX_OFFLINE_STORIES]]
    listing = {
        "date": latest.date,
        "closed": latest.closed,
        "version": content_key(b"".join(contents))[:16],
        # A browser saves files in this order until it reaches its limit.
        "files": [
            *(path for path in assets if path.startswith("assets/")),
            *dict.fromkeys([paths.FRONT, paths.FOLLOWING, paths.SETTINGS, *pages]),
            paths.edition(latest.date) + paths.HEADLINES,
            *stories,
        ],
        "notice": context.render("offline/notice.html", paths.OFFLINE, date=latest.date).decode(),
        "missing": context.render("offline/missing.html", paths.OFFLINE).decode(),
    }
    return json.dumps(listing).encode()
