import re
import socket
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from newsblaster.config import load_config
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.server import listening
from newsblaster.server.addresses import Address
from newsblaster.server.connections import MAX_CONNECTIONS
from tests.serving import serving_in_thread

CONFIG = """
server.host_names = ["News.Home.Arpa"]
sources = [{name = "Unread", url = "http://127.0.0.1:1/"}]
"""


@pytest.fixture
def config(tmp_path):
    (output := tmp_path / "output").mkdir()
    (output / "large.txt").write_bytes(bytes(8_000_000))
    (tmp_path / "config.toml").write_text(CONFIG)
    return load_config(tmp_path / "config.toml")


def status_of(url):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=10)) as connection:
        connection.request("GET", "/" + url.split("/", 3)[3])
        return connection.getresponse().status


def can_listen_on(host):
    try:
        socket.create_server((host, 0), family=socket.getaddrinfo(host, 0)[0][0]).close()
    except OSError:
        return False
    return True


@pytest.mark.parametrize("host", ["127.0.0.2", "[::1]", "localhost"])
def test_the_printed_link_signs_in(config, host):
    if not can_listen_on(host.strip("[]")):
        pytest.skip(f"This machine has no address {host}.")
    with serving_in_thread(config, host) as server:
        (link,) = re.findall(r"http\S+", "\n".join(server.messages))
        assert link.startswith(f"http://{host}:")
        assert status_of(link) == 303


def test_what_is_printed_for_a_network(config):
    everywhere = Address("::", "::", 80)
    assert re.findall(r"http\S+", everywhere.sign_in_message(config, "k")) == [
        "http://127.0.0.1:80/sign-in?key=k",
        "http://news.home.arpa:80/sign-in?key=k",
    ]
    assert "unless you set password" in everywhere.notes(config)[-1]
    assert "no other device reaches" in Address("box", "127.0.1.1", 80).notes(config)[0]


def test_an_unusable_address_is_explained(config):
    with pytest.raises(InputError, match="Give --host"), listening(config, "a..b", 0, print):
        pass
    with socket.create_server(("127.0.0.1", 0)) as taken:
        second = listening(config, "127.0.0.1", taken.getsockname()[1], print)
        with pytest.raises(NewsblasterError, match="another with --port"), second:
            pass


def test_only_hosts_that_cannot_be_rebound_are_answered(client, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Box.lan")
    for host in "127.0.0.2:8080", "[::1]:8080", "box", "BOX.local:81", "box.lan.", "news.home.arpa":
        assert client.get("/health", headers={"Host": host}).is_json, host
    for host in "elsewhere.example", "box.elsewhere.example", "127.0.0.1.elsewhere.example", "[::1", "a@box":
        reply = client.get("/health", headers={"Host": host})
        assert (reply.status_code, "host_names" in reply.text) == (400, True), host
    for origin, status in ("http://box:81", 303), ("http://box:82", 403), ("http://127.0.0.2:81", 403):
        assert client.post("/password", headers={"Host": "box:81", "Origin": origin}).status_code == status


def test_a_host_name_is_not_an_address(config):
    config.path.write_text(CONFIG.replace("News.Home.Arpa", "http://box:8000"))
    with pytest.raises(InputError, match="is not a host name"):
        load_config(config.path)


@contextmanager
def stalled(url, sent, count):
    address = urlsplit(url)
    with ExitStack() as connections:
        for _ in range(count):
            connection = connections.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            connection.connect((address.hostname, address.port))
            connection.sendall(sent)
        yield


DOWNLOAD = b"GET /large.txt HTTP/1.1\r\nHost: localhost\r\n\r\n"
STALLS = {
    "silent": (b"", 2 * MAX_CONNECTIONS),
    "in the headers": (b"GET / HTTP/1.1\r\nHost: loc", 2 * MAX_CONNECTIONS),
    "in the body": (b"POST /suggest HTTP/1.1\r\nContent-Length: 9\r\n\r\nitem", 2 * MAX_CONNECTIONS),
    "not reading": (DOWNLOAD, MAX_CONNECTIONS + 10),
}


@pytest.mark.parametrize(("sent", "count"), STALLS.values(), ids=STALLS)
def test_stalled_clients_shut_out_nobody(config, sent, count):
    with serving_in_thread(config) as server, stalled(server.url, sent, count):
        assert status_of(f"{server.url}health") == 503  # as there is no edition


def test_a_pipeline_gets_one_answer_so_that_unread_ones_cannot_block_a_thread(config):
    with serving_in_thread(config) as server:
        address = "127.0.0.1", urlsplit(server.url).port
        with socket.create_connection(address, timeout=10) as connection, connection.makefile("rb") as stream:
            connection.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n" * 3)
            answers = stream.read()
    assert (answers.count(b"HTTP/1.1 "), b"Connection: close" in answers) == (1, True)
