"""Offers the items that a model is least sure of, one at a time.

The cursor into that order is in the URL, as a confidence and an item, so that skipping stores nothing.
"""

from typing import NamedTuple

from flask import Blueprint, request
from werkzeug import Response

from newsblaster import labelling
from newsblaster.config import Config
from newsblaster.server.backend import Backend
from newsblaster.server.desk.repeats import repeatable
from newsblaster.server.desk.views import chosen_task, entries, redirect_to, render_page
from newsblaster.server.suggestions import read_label_form
from newsblaster.site.display_labels import is_confident
from newsblaster.store import effective_labels, items, label_decisions
from newsblaster.store.archive import Archive
from pipeline.classify.records import Category, Task

KEYS = "1234567890abcdefghijklmnopqrtvwxyz"  # S skips, and U undoes
UPCOMING = 5


class LabelChoice(NamedTuple):
    task: Task
    category: Category
    key: str


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("labelling", __name__)

    @routes.get("/label")
    def offer() -> Response:
        config, task = backend.config, chosen_task(backend)
        choices = _choices(config, task)
        with backend.archive() as archive:
            offered = effective_labels.get_least_confident(archive, task, _read_cursor(), 1 + UPCOMING)
            latest = label_decisions.get_latest(archive, {choice.task.id for choice in choices}, 1)
            return render_page(
                backend,
                archive,
                "label",
                task=task,
                choices=choices,
                offered=[(assigned, items.get_preview(archive, assigned.item)) for assigned in offered],
                latest=entries(archive, config.tasks, latest),
                labelled=effective_labels.count_accepted(archive, task),
                unsure={other.id: _count_unsure(archive, other) for other in config.tasks.values()},
            )

    @routes.post("/label")
    def label() -> Response:
        config, task = backend.config, chosen_task(backend)
        with backend.archive() as archive:
            labelling.add_editor_labels(archive, config.tasks, [read_label_form(archive, config)])
        backend.republisher.request()
        return _redirect_to_cursor(task, _read_cursor())

    @routes.post("/unlabel")
    @repeatable(backend)
    def unlabel() -> Response:
        task = chosen_task(backend)
        with backend.archive() as archive:
            undone = labelling.undo_decisions(archive, backend.config.tasks, request.form["span"])
            again = effective_labels.get(archive, undone[0].item, task.id) if undone else None
        backend.republisher.request()
        return _redirect_to_cursor(task, again[:2] if again and not again.accepted else _read_cursor())

    return routes


def _read_cursor() -> tuple[float, str]:
    return request.args.get("confidence", 0.0, float), request.args.get("item", "")


def _redirect_to_cursor(task: Task, cursor: tuple[float, str]) -> Response:
    return redirect_to("label", task=task.id, confidence=cursor[0], item=cursor[1])


def _choices(config: Config, task: Task) -> list[LabelChoice]:
    """Lists the task's categories and its parent category's siblings, as the parent may be the mistake."""
    found = [(task, category) for category in task.categories]
    if task.parent and (above := config.tasks[task.parent[0]]).subject == task.subject:
        found += [(above, category) for category in above.categories if category.id != task.parent[1]]
    return [LabelChoice(*choice, KEYS[number : number + 1]) for number, choice in enumerate(found)]


def _count_unsure(archive: Archive, task: Task) -> int:
    return sum(
        tally.items
        for tally in effective_labels.count_by_confidence(archive, task)
        if not is_confident(task, tally.confidence)
    )
