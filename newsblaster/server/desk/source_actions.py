"""Pauses, renames and removes a source. Each action names the state to reach, so it is safe to repeat."""

from flask import Blueprint, request
from werkzeug import Response

from newsblaster.config import Config, load_config, source_edits
from newsblaster.config.editing import edit_config
from newsblaster.config.settings import SourceSettings
from newsblaster.errors import InputError
from newsblaster.server.backend import Backend
from newsblaster.server.desk.sources import source_id
from newsblaster.server.desk.views import redirect_to, render_page
from newsblaster.stages.rename import rename_sources


def blueprint(backend: Backend) -> Blueprint:
    routes, path = Blueprint("source_actions", __name__), backend.config.path

    @routes.get("/source")
    def edit() -> Response:
        config = backend.config
        source = chosen_source(config)
        return render_source(backend, "source", source, others=len(_outlet_urls(config, source)) - 1)

    @routes.post("/<any(pause, resume):verb>-source")
    def pause(verb: str) -> Response:
        with edit_config(path) as draft:
            source = chosen_source(draft.config)
            source_edits.set_paused(draft, [source.url], verb == "pause")
        return show_receipt(source, f"{verb}d")

    @routes.post("/rename-source")
    def rename() -> Response:
        source = chosen_source(config := load_config(path))
        urls = _outlet_urls(config, source) if "outlet" in request.form else [source.url]
        rename_sources(path, urls, request.form["name"])
        backend.republisher.request()
        return show_receipt(source, "renamed")

    @routes.post("/remove-source")
    def remove() -> Response:
        with edit_config(path) as draft:
            urls = [s.url for s in draft.config.sources if source_id(s) == request.form["source"]]
            source_edits.remove_sources(draft, urls)
        return redirect_to("sources", done="removed")

    return routes


def render_source(backend: Backend, page: str, source: SourceSettings, **values: object) -> Response:
    with backend.archive() as archive:
        return render_page(
            backend,
            archive,
            page,
            view="sources",
            source={"name": source.name, "url": source.shown_url},
            longest_name=source_edits.MAX_NAME_LENGTH,
            **values,
        )


def chosen_source(config: Config) -> SourceSettings:
    for source in config.sources:
        if source_id(source) == request.values["source"]:
            return source
    raise InputError("That source is no longer in the config.")


def _outlet_urls(config: Config, source: SourceSettings) -> list[str]:
    return [other.url for other in config.sources if other.name == source.name]


def show_receipt(source: SourceSettings, done: str) -> Response:
    return redirect_to("sources", done=done, source=source_id(source))
