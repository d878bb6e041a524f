"""Renders each edition's front page, sections and JSON, and the latest again at the root with feeds."""

import json
from typing import Any, NamedTuple

from newsblaster.site import paths
from newsblaster.site.cards import StoryCard, build_cards
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.pages import feeds
from newsblaster.site.quotes import Quote
from newsblaster.store import articles, editions, filters, photo_themes

TOP_STORIES = 6
STORIES_PER_SECTION = 4
MAX_STRIP_PHOTOS = 12
STORIES_PER_PAGE = 40
EDITIONS_WITH_HEADLINES = 90
MAX_THEME_PHOTOS = 30


class Section(NamedTuple):
    id: str
    name: str
    cards: list[StoryCard]


class Edition(NamedTuple):
    date: str
    closed: str
    previous: str | None
    cards: list[StoryCard]
    sections: list[Section]
    next: str | None  # None in the latest edition

    @property
    def outlets(self) -> int:
        return len({outlet for card in self.cards for outlet in card.outlets})


def render_edition(context: RenderContext, date: str) -> RenderedFiles:
    if date not in context.editions:
        return RenderedFiles()
    return _render_pages(context, build_edition(context, date), paths.edition(date))


def render_front_page(context: RenderContext, _: str) -> RenderedFiles:
    latest = build_edition(context, context.editions[-1])
    rendered = _render_pages(context, latest, "")
    rendered.files |= feeds.render_story_feeds(context, latest)
    rendered.files[paths.FRONT] = rendered.files.pop(paths.FRONT)  # the front page is written last
    return rendered


def render_index_pages(context: RenderContext, _: str) -> RenderedFiles:
    archive, dates = context.archive, context.editions[::-1]
    recent = {date: editions.get_size_and_headline(archive, date) for date in dates[:EDITIONS_WITH_HEADLINES]}
    leads = {date: articles.get_lead_language(archive, date) for date in recent}
    listed = {"recent": recent, "lead_languages": leads, "older": dates[len(recent) :]}
    languages = sorted(filters.get_languages(archive), key=context.translator.language_name)
    return RenderedFiles(
        context.render_page("editions.html", "editions/index.html", **listed)
        | context.render_page("outlets.html", "outlets.html", outlets=context.outlets, languages=languages)
        | context.render_page("search/page.html", "search.html", outlets=context.outlets)
        | feeds.render_editions_feed(context)
    )


def build_edition(context: RenderContext, date: str) -> Edition:
    listed = build_cards(context, editions.get_story_ids(context.archive, date), date)
    translator = context.translator
    names = {c.id: translator.category(c.name) for c in context.config.tasks["section"].categories}
    sections = [
        Section(label, name, [card for card in listed if card.section == label])
        for label, name in (names | {paths.MORE_NEWS: translator.gettext("More news")}).items()
    ]
    previous = max((other for other in context.editions if other < date), default=None)
    following = min((other for other in context.editions if other > date), default=None)
    closed = editions.get_closing_time(context.archive, date)
    return Edition(date, closed, previous, listed, sections, following)


def _render_pages(context: RenderContext, edition: Edition, folder: str) -> RenderedFiles:
    rendered = RenderedFiles()
    for section in edition.sections:
        starts = range(0, len(section.cards) or 1, STORIES_PER_PAGE)
        for number, start in enumerate(starts, 1):
            rendered.files |= context.render_page(
                "section.html",
                folder + paths.section(section.id, number),
                edition=edition,
                folder=folder,
                section=section,
                cards=section.cards[start : start + STORIES_PER_PAGE],
                number=number,
                pages=len(starts),
            )
    rendered.files[f"{folder}edition.json"] = _as_json(edition, paths.root_from(folder))
    chosen = [
        (name, photos[:MAX_THEME_PHOTOS])
        for name, photos in photo_themes.get_by_edition(context.archive, edition.date)
    ]
    themes = [
        (name, shown)
        for name, photos in chosen
        if (shown := list(filter(None, map(context.get_photo, photos))))
    ]
    values = {"edition": edition, "folder": folder, "themes": themes}
    rendered.files |= context.render_page("photos/themes.html", folder + paths.THEMES, **values)
    if folder:
        rendered.files |= context.render_page("headlines.html", folder + paths.HEADLINES, edition=edition)
    rendered.files |= context.render_page("front.html", folder + paths.FRONT, **values, **_layout(edition))
    rendered.dependencies = {str(card.id) for card in edition.cards} | {
        picture.id for card in edition.cards for picture in card.pictures
    }
    rendered.dependencies.update(photo for _, photos in chosen for photo in photos)
    rendered.dependencies.update(filter(None, [edition.previous, edition.next]))
    return rendered


def _layout(edition: Edition) -> dict[str, Any]:
    """Lays out a front page. No story appears twice, and the strip prefers photos not shown elsewhere."""
    top = edition.cards[:TOP_STORIES]
    blocks = [
        (s, [card for card in s.cards if card not in top][:STORIES_PER_SECTION]) for s in edition.sections
    ]
    pictured = {card.picture.id: card for card in edition.cards if card.picture}
    placed = {c.picture.id for c in (*top, *(c for _, block in blocks for c in block)) if c.picture}
    in_strip = [pictured[photo] for photo in sorted(pictured, key=placed.__contains__)[:MAX_STRIP_PHOTOS]]
    return {
        "top": top,
        "blocks": [(section, block) for section, block in blocks if block],
        "strip": [card.picture for card in in_strip],
        "strip_stories": in_strip,
    }


def _as_json(edition: Edition, root: str) -> bytes:
    def cited(quotes: list[Quote]) -> list[dict[str, str]]:
        return [{"text": text, "outlet": source.outlet, "url": source.url} for text, source in quotes]

    def photo_json(photo: DisplayPhoto) -> dict[str, str]:
        return {
            "id": photo.id,
            "caption": photo.caption,
            "credit": photo.credit,
            "outlet": photo.outlet,
            "url": photo.url,
            "page": root + photo.page,
            "thumbnail": root + photo.small,
        }

    listed = [
        {
            "id": card.id,
            "page": root + card.page,
            "title": card.title,
            "title_source": {"outlet": card.headline_source.outlet, "url": card.headline_source.url},
            "language": card.language or None,
            "genre": card.genre,
            "status": card.status,
            "section": None if card.section == paths.MORE_NEWS else card.section,
            "started": card.started,
            "updated": card.updated,
            "revision": card.revision,
            "revised": card.revised,
            "outlets": card.outlets,
            "summary": cited(card.summary),
            "whats_new": cited(card.whats_new),
            "photo": card.picture and photo_json(card.picture),
        }
        for card in edition.cards
    ]
    return json.dumps({"date": edition.date, "closed": edition.closed, "stories": listed}).encode()
