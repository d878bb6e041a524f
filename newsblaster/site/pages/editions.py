"""An edition's front page, sections and JSON; the same for the latest at the root, with its feeds."""

import json
from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, uuid5

from newsblaster.site import paths
from newsblaster.site.cards import StoryCard, build_cards
from newsblaster.site.context import RenderContext, RenderedFiles
from newsblaster.site.display_photos import DisplayPhoto
from newsblaster.site.quotes import Quote
from newsblaster.store import editions, photo_themes

TOP_STORIES = 6
STORIES_A_SECTION = 4
STRIP = 12
STORIES_A_PAGE = 40
STORIES_A_FEED = 50
EDITIONS_WITH_HEADLINES = 90
PHOTOS_A_THEME = 30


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

    @property
    def outlets(self) -> int:
        return len({outlet for card in self.cards for outlet in card.outlets})


def render_edition(context: RenderContext, date: str) -> RenderedFiles:
    return (
        _sheets(context, _edition(context, date), paths.edition(date))
        if date in context.editions
        else RenderedFiles()
    )


def render_front_page(context: RenderContext, _: str) -> RenderedFiles:
    latest = _edition(context, context.editions[-1])
    sheets = _sheets(context, latest, "")
    feeds = {paths.feed(section.id): section for section in latest.sections}
    for path, section in {**feeds, paths.feed(): Section("", "", latest.cards)}.items():
        entries = {_atom_id(context, card.page): card for card in section.cards[:STORIES_A_FEED]}
        values = {"edition": latest, "section": section, "id": _atom_id(context, path), "entries": entries}
        sheets.files[path] = context.fill("feed.xml", path, **values)
    sheets.files[paths.FRONT] = sheets.files.pop(paths.FRONT)
    return sheets


def render_index_pages(context: RenderContext, _: str) -> RenderedFiles:
    archive, dates = context.archive, context.editions[::-1]
    recent = {date: editions.get_size_and_headline(archive, date) for date in dates[:EDITIONS_WITH_HEADLINES]}
    return RenderedFiles(
        context.page("editions.html", "editions/index.html", recent=recent, older=dates[len(recent) :])
        | context.page("outlets.html", "outlets.html", outlets=context.outlets)
        | context.page("search/page.html", "search.html", outlets=context.outlets)
    )


def _edition(context: RenderContext, date: str) -> Edition:
    listed = build_cards(context, editions.get_story_ids(context.archive, date), date)
    names = {category.id: category.name for category in context.config.tasks["section"].categories}
    sections = [
        Section(label, name, [card for card in listed if card.section == label])
        for label, name in (names | {paths.MORE_NEWS: "More news"}).items()
    ]
    previous = max((other for other in context.editions if other < date), default=None)
    return Edition(date, editions.get_closing_time(context.archive, date), previous, listed, sections)


def _sheets(context: RenderContext, made: Edition, folder: str) -> RenderedFiles:
    sheets = RenderedFiles()
    for section in made.sections:
        starts = range(0, len(section.cards) or 1, STORIES_A_PAGE)
        for number, start in enumerate(starts, 1):
            sheets.files |= context.page(
                "section.html",
                folder + paths.section(section.id, number),
                edition=made,
                folder=folder,
                section=section,
                cards=section.cards[start : start + STORIES_A_PAGE],
                number=number,
                pages=len(starts),
            )
    sheets.files[f"{folder}edition.json"] = _as_json(made, paths.root_from(folder))
    chosen = [
        (name, photos[:PHOTOS_A_THEME])
        for name, photos in photo_themes.get_by_edition(context.archive, made.date)
    ]
    themes = [
        (name, shown)
        for name, photos in chosen
        if (shown := list(filter(None, map(context.picture, photos))))
    ]
    values = {"edition": made, "folder": folder, "themes": themes}
    sheets.files |= context.page("photos/themes.html", folder + paths.THEMES, **values)
    sheets.files |= context.page("front.html", folder + paths.FRONT, **values, **_layout(made))
    sheets.mentions = {str(card.id) for card in made.cards} | {c.picture.id for c in made.cards if c.picture}
    sheets.mentions.update(photo for _, photos in chosen for photo in photos)
    sheets.mentions.update(filter(None, [made.previous]))
    return sheets


def _layout(made: Edition) -> dict[str, Any]:
    """No story is on a front page twice, and the strip prefers photos that are nowhere else on it."""
    top = made.cards[:TOP_STORIES]
    blocks = [(s, [card for card in s.cards if card not in top][:STORIES_A_SECTION]) for s in made.sections]
    pictures: dict[str, DisplayPhoto] = {card.picture.id: card.picture for card in made.cards if card.picture}
    placed = {c.picture.id for c in (*top, *(c for _, block in blocks for c in block)) if c.picture}
    strip = sorted(pictures.values(), key=lambda picture: picture.id in placed)[:STRIP]
    return {"top": top, "blocks": [(section, block) for section, block in blocks if block], "strip": strip}


def _atom_id(context: RenderContext, path: str) -> str:
    site = context.config.site
    return uuid5(NAMESPACE_URL, f"{site.url or site.title}/{path}").urn


def _as_json(made: Edition, root: str) -> bytes:
    def cited(quotes: list[Quote]) -> list[dict[str, str]]:
        return [{"text": text, "outlet": source.outlet, "url": source.url} for text, source in quotes]

    def photo(picture: DisplayPhoto) -> dict[str, str]:
        given = {field: getattr(picture, field) for field in ("id", "caption", "credit", "outlet", "url")}
        return given | {"page": root + picture.page, "thumbnail": root + picture.small}

    listed = [
        {
            "id": card.id,
            "page": root + card.page,
            "title": card.title,
            "section": None if card.section == paths.MORE_NEWS else card.section,
            "started": card.started,
            "updated": card.updated,
            "outlets": card.outlets,
            "summary": cited(card.summary),
            "whats_new": cited(card.whats_new),
            "photo": card.picture and photo(card.picture),
        }
        for card in made.cards
    ]
    return json.dumps({"date": made.date, "closed": made.closed, "stories": listed}).encode()
