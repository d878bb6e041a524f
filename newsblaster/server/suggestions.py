"""Takes the label forms."""

import hmac
import json
import re

from flask import Blueprint, abort, jsonify, redirect, request
from werkzeug import Response

from newsblaster import labelling
from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.server.auth import is_editor
from newsblaster.server.backend import Backend
from newsblaster.server.errors import wants_json
from newsblaster.server.guards import origin_of
from newsblaster.server.rate_limit import TokenBucket
from newsblaster.site.translations import N_, get_translator
from newsblaster.store import effective_labels, keywords, regrouping, votes
from newsblaster.store.archive import Archive

BURST = 500  # suggestions, from all readers together
PER_SECOND = 1
MAX_REPUBLISH_WAIT = 3  # seconds that the redirect waits, so that the page shows the editor's label
VOTER_HEADERS = "X-Forwarded-For", "X-Real-IP", "User-Agent", "Accept-Language"
SITE_PAGE = re.compile(r"(?:[\w-]+/)*[\w-]+\.html")
TOO_MANY = N_("Too many suggestions have come in. Please try again in a minute.")
ALREADY_GROUPED = {
    regrouping.SAME: N_("These are one story already."),
    regrouping.WRONG: N_("That article is no longer in this story."),
}


def read_label_form(archive: Archive, config: Config) -> labelling.ProposedLabel:
    item, task, label = (request.form.get(name, "") for name in ("item", "task", "label"))
    try:
        proposed = labelling.validate_label(archive, config.tasks, item, task, label)
    except InputError as error:
        abort(422, str(error))
    if proposed.task in regrouping.TASKS and regrouping.holds(archive, *proposed):
        abort(422, get_translator(config).gettext(ALREADY_GROUPED[proposed.task]))
    return proposed


def blueprint(backend: Backend) -> Blueprint:
    routes, bucket = Blueprint("suggestions", __name__), TokenBucket(BURST, PER_SECOND)

    @routes.post("/suggest")
    def suggest() -> Response:
        config = backend.config
        if is_editor(backend):
            return accept_at_once(config)
        if not bucket.try_acquire():
            abort(429, get_translator(config).gettext(TOO_MANY), retry_after=60)
        with backend.archive() as archive:
            proposed = read_label_form(archive, config)
            votes.add(archive, *proposed, _identify_voter(backend, proposed))
        if wants_json():
            return jsonify(status="pending")
        return redirect(f"{_page_of_form(config)}#suggested", 303)

    def accept_at_once(config: Config) -> Response:
        with backend.archive() as archive:
            proposed = read_label_form(archive, config)
            before = effective_labels.get_by_task(archive, proposed.item)
            labelling.add_editor_labels(archive, config.tasks, [proposed])
            dropped = before.keys() - effective_labels.get_by_task(archive, proposed.item).keys()
        shown = backend.republisher.request()
        if wants_json():
            spelled = {"keyword": proposed.label} if proposed.task in keywords.TASKS else {}
            return jsonify(status="accepted", dropped_tasks=sorted(dropped), **spelled)
        shown.wait(MAX_REPUBLISH_WAIT)
        return redirect(f"{_page_of_form(config)}#accepted", 303)

    return routes


def _identify_voter(backend: Backend, proposed: labelling.ProposedLabel) -> str:
    """Returns a hash that is the same when a reader repeats a suggestion, and tells nothing else of them.

    The site's script sends a random token. Without it, the address and the browser stand for the reader.
    """
    reader = request.form.get("voter") or [request.remote_addr, *map(request.headers.get, VOTER_HEADERS)]
    return hmac.digest(backend.key.secret().encode(), json.dumps([reader, proposed]).encode(), "sha256").hex()


def _page_of_form(config: Config) -> str:
    page, site = request.form.get("page", ""), config.site.url
    root = f"{site.rstrip('/')}/" if site and request.origin == origin_of(site) else ""
    return root + (page if SITE_PAGE.fullmatch(page) else "index.html")
