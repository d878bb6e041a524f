"""Runs the manual's nginx recipe, with TLS and a password, in front of the real server."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import trustme
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from newsblaster.config import load_config
from newsblaster.store import labels
from tests.serving import serving_in_thread

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
MANUAL = Path(__file__).parents[2] / "docs/guide/hosting.md"
PASSWORD = "a few words"
AROUND_RECIPE = """
daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    {recipe}
}}
"""

pytestmark = pytest.mark.skipif(
    not NGINX, reason="The proxy recipe was not tested, because nginx was not found (apt install nginx)."
)


@contextmanager
def nginx(folder, port, upstream, path):
    recipe = re.search(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    for example, actual in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/news": str(folder),
        "http://127.0.0.1:8000/": upstream,
        "location / ": f"location {path} ",
    }.items():
        assert example in recipe
        recipe = recipe.replace(example, actual)
    certificate = trustme.CA().issue_cert("localhost")
    certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
    certificate.private_key_pem.write_to_path(folder / "privkey.pem")
    (folder / "nginx.conf").write_text(AROUND_RECIPE.format(recipe=recipe))
    command = [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            first_line = process.stderr.readline()  # it logs nothing until its port is open, or has failed
            assert "[notice]" in first_line, first_line
            yield
        finally:
            process.terminate()


@pytest.fixture(params=["/", "/news/"])
def proxied(request, config, tmp_path):
    """The site's public address, and the editor's link to it."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    url = f"https://localhost:{port}{request.param}"
    settings = f'[server]\npassword = "{PASSWORD}"\n[site]\nurl = "{url}"'
    config.path.write_text(config.path.read_text().replace("[site]", settings))
    (config.output / "index.html").unlink()  # or the new address would have the whole site published again
    with (
        serving_in_thread(load_config(config.path)) as server,
        nginx(tmp_path, port, server.url, request.param),
    ):
        yield url, re.search(r"through a proxy, at (\S+)", server.messages[-1])[1]


def test_reading_and_editing_behind_nginx(proxied, archive, new_page):
    url, sign_in_link = proxied
    page = new_page(expected_error="401", ignore_https_errors=True, service_workers="block")
    assert page.goto(f"{url}story/1.html").status == 401
    assert Axe().run(page).violations_count == 0
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    (cookie,) = page.context.cookies()
    assert (page.url, cookie["secure"]) == (f"{url}story/1.html", True)
    assert cookie["path"].strip("/") == urlsplit(url).path.strip("/")

    section = page.locator(".label[data-task=section]")
    section.locator("summary").click()
    section.get_by_role("button", name="Sports").click()
    expect(section.get_by_role("status")).to_contain_text("Thank you")

    page.context.clear_cookies()
    page.goto(sign_in_link)
    assert page.url == f"{url}desk/"
    page.goto(f"{url}desk/labels")
    rows = "item,task,label,note\n" + f"2,section,sports,{'x' * 100_000}\n" * 15  # more than nginx's 1 MB
    page.get_by_label("File of labels").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    )
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Imported 1 label")).to_be_visible()
    saved = {(label.item, label.status) for label in labels.get_all(archive)}
    assert saved == {("1", "pending"), ("2", "accepted")}
