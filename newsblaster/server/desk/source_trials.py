"""Tries a source, shows what it would bring, and adds it."""

from flask import Blueprint, request
from werkzeug import Response

from newsblaster.config import source_edits
from newsblaster.config.editing import edit_config
from newsblaster.config.settings import SourceSettings
from newsblaster.server.backend import Backend
from newsblaster.server.desk.background import BackgroundJobs, reload_until
from newsblaster.server.desk.source_actions import chosen_source, render_source, show_receipt
from newsblaster.server.desk.views import redirect_to
from newsblaster.stages.source_trial import SourceTrial, try_sources

TRIAL_SECONDS = 60


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("source_trials", __name__)
    trials = BackgroundJobs[SourceSettings, SourceTrial](
        lambda source: try_sources(backend.config, [source], time_limit=TRIAL_SECONDS)[0]
    )

    @routes.post("/try-source")
    def start_trial() -> Response:
        if "source" in request.form:
            source = chosen_source(backend.config)
        else:
            source = source_edits.make_source(request.form["address"], "", "")
        return redirect_to("source-trial", trial=trials.start(source))

    @routes.get("/source-trial")
    def show_trial() -> Response:
        job = trials.get(request.args["trial"])
        trial = job.await_result()
        source = trial.source if trial else job.given
        config = backend.config
        known = source_edits.find_listed(config, job.given.url) or source_edits.find_listed(
            config, source.url
        )
        page = render_source(backend, "source-trial", source, trial=trial, known=known and known.name)
        return reload_until(trial, page)

    @routes.post("/add-source")
    def add() -> Response:
        form = request.form
        if not (trial := trials.get(form["trial"]).await_result()) or trial.refusal:
            return redirect_to("source-trial", trial=form["trial"])
        source = source_edits.make_source(trial.source.url, form["name"], form.get("section", ""))
        with edit_config(backend.config.path) as draft:
            source_edits.add_sources(draft, [source])
        return show_receipt(source_edits.find_listed(draft.config, source.url) or source, "added")

    return routes
