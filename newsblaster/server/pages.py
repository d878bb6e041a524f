"""Serves the files of the published site, and nothing else."""

from flask import Blueprint, Response, abort, send_from_directory

from newsblaster.config import Config
from newsblaster.site import paths

NO_EDITION_YET = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="10">
<title>Newsblaster</title>
<h1>The first edition is on its way</h1>
<p>This page turns into it when it is ready. The terminal shows how far it has come.</p>
</html>
"""


def blueprint(config: Config) -> Blueprint:
    routes = Blueprint("pages", __name__)

    @routes.get("/")
    def front_page() -> Response:
        if not (config.output / "index.html").exists():
            return Response(NO_EDITION_YET, 503, {"Retry-After": "10"})
        return file("index.html")

    @routes.get(f"/{paths.NO_SERVER}")
    def reveal_forms() -> Response:
        """On disk, this stylesheet hides the label forms and says that there is no server to take them."""
        return Response("", mimetype="text/css", headers={"Cache-Control": "no-cache"})

    @routes.get("/<path:path>")
    def file(path: str) -> Response:
        if any(part.startswith(".") for part in path.split("/")):
            abort(404)
        return send_from_directory(config.output, f"{path}index.html" if path.endswith("/") else path)

    return routes
