"""Adds a category from a name and a sentence, after a preview of what it would catch."""

from typing import NamedTuple

from flask import Blueprint, request
from werkzeug import Response

from newsblaster.config import Config, category_edits
from newsblaster.config.editing import ConfigDraft, edit_config
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.server.backend import Backend
from newsblaster.server.desk.background import BackgroundJobs, reload_until
from newsblaster.server.desk.views import redirect_to, render_page
from newsblaster.stages.category_preview import CategoryPreview, preview_category
from pipeline.classify.records import Category, Task
from pipeline.errors import ModelUnavailableError


class NewCategory(NamedTuple):
    task: str
    category: Category


def blueprint(backend: Backend) -> Blueprint:
    routes, path = Blueprint("categories", __name__), backend.config.path

    def compute_preview(new: NewCategory) -> CategoryPreview:
        category_edits.add_category(draft := ConfigDraft(path), *new)
        return preview_category(draft.config, new.task, new.category.id)

    previews = BackgroundJobs(compute_preview)

    def render(task_id: str, typed: object, refusal: Exception | None = None, **values: object) -> Response:
        tasks = _extensible_tasks(backend.config)
        with backend.archive() as archive:
            return render_page(
                backend,
                archive,
                "categories",
                422 if refusal else 200,
                extensible=tasks.values(),
                task=tasks.get(task_id, tasks["section"]),
                typed=typed,
                refusal=refusal,
                longest_name=category_edits.MAX_NAME_LENGTH,
                longest_description=category_edits.MAX_DESCRIPTION_LENGTH,
                is_reclassifying=backend.reclassifier.is_busy,
                reclassifying_failure=backend.reclassifier.failure,
                **values,
            )

    @routes.errorhandler(NewsblasterError)
    def refuse(error: NewsblasterError) -> Response:
        return render(request.values.get("task", ""), request.form, error)

    @routes.get("/categories")
    def overview() -> Response:
        is_awaited = "added" in request.args and backend.reclassifier.is_busy
        page = render(request.args.get("task", ""), {}, is_awaited=is_awaited)
        return reload_until(not is_awaited, page)

    @routes.post("/preview-category")
    def start_preview() -> Response:
        return redirect_to("category-preview", preview=previews.start(_read_form(backend.config)))

    @routes.get("/category-preview")
    def show_preview() -> Response:
        job = previews.get(request.args["preview"])
        try:
            preview = job.await_result()
        except (NewsblasterError, ModelUnavailableError) as error:
            return render(*job.given, error)
        return reload_until(preview, render(*job.given, preview=preview, is_awaited=not preview))

    @routes.post("/add-category")
    def add() -> Response:
        with edit_config(path) as draft:
            category_edits.add_category(draft, *(new := _read_form(draft.config)))
        backend.reclassifier.request()
        return redirect_to("categories", task=new.task, added=new.category.id)

    return routes


def _extensible_tasks(config: Config) -> dict[str, Task]:
    """Leaves out the genres, whose meanings are built in."""
    return {key: task for key, task in config.tasks.items() if task.subject != "article"}


def _read_form(config: Config) -> NewCategory:
    form = request.form
    if form["task"] not in _extensible_tasks(config):
        raise InputError("The config has no such task for stories or photos.")
    return NewCategory(form["task"], category_edits.make_category(form["name"], form["description"]))
