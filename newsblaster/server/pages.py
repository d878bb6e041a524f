"""Serves the files of the published site and the archive's older pages, and nothing else."""

from functools import partial
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

from flask import Blueprint, Response, abort, request, send_file, send_from_directory
from werkzeug.exceptions import NotFound

from newsblaster.server.archived import ArchivedPages
from newsblaster.server.auth import is_editor
from newsblaster.server.backend import Backend
from newsblaster.server.feeds import with_absolute_links
from newsblaster.site import check_output, paths
from newsblaster.site.assets import build_assets
from newsblaster.store import first_edition, runs


def blueprint(backend: Backend) -> Blueprint:
    check_output(backend.config)
    send = partial(_send, backend.config.output, ArchivedPages(backend))
    routes = Blueprint("pages", __name__)
    routes.after_request(lambda response: with_absolute_links(backend.config, response))

    @routes.get("/")
    def front_page() -> Response:
        return file(paths.FRONT) if backend.has_edition() else _waiting_page(backend)

    @routes.get(f"/{paths.NO_SERVER}")
    def reveal_forms() -> Response:
        """On disk, this stylesheet hides the label forms. Here it only tells scripts who is the editor."""
        rules = ":root { --signed-in: 1; }" if is_editor(backend) else ""
        return Response(rules, mimetype="text/css", headers={"Cache-Control": "private, no-cache"})

    @routes.get(f"/{paths.SERVICE_WORKER}")
    @routes.get("/assets/<name>")
    def asset(**_: str) -> Response:
        """Serves an asset, also before the first edition, when the server's own pages need it."""
        path = request.path.removeprefix("/")
        if not backend.has_edition() and (content := build_assets(backend.config).get(path)):
            return send_file(BytesIO(content), download_name=path.rpartition("/")[2])
        return file(path)

    @routes.get("/<path:path>")
    def file(path: str) -> Response:
        if any(part.startswith(".") for part in path.split("/")):
            abort(404)
        try:
            return send(f"{path}index.html" if path.endswith("/") else path)
        except NotFound:
            if path.endswith(".html") and not backend.has_edition():  # the waiting page's menu leads here
                return _waiting_page(backend)
            send(f"{path}/index.html").close()  # or it is not a folder either
            return _with_final_slash(path)

    return routes


def _waiting_page(backend: Backend) -> Response:
    with backend.archive() as archive:
        progress = first_edition.get_progress(archive)
        has_ended = any(run.finished for run in runs.get_recent(archive, 1))
    waiting = backend.page("desk/first-edition.html", 503, progress=progress, has_ended=has_ended)
    waiting.headers.update({"Retry-After": "3", "Refresh": "3"})
    return waiting


def _send(output: Path, archived: ArchivedPages, path: str) -> Response:
    try:
        return send_from_directory(output, path)
    except NotFound:
        return archived.send(path)


def _with_final_slash(folder: str) -> Response:
    """Redirects to the folder by a relative address, which also holds under a proxy's path."""
    query = quote(request.query_string, safe="%&=+")
    address = f"./{quote(folder.rpartition('/')[2])}/?{query}".removesuffix("?")
    return Response(status=308, headers={"Location": address})
