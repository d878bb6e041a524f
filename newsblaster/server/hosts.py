"""Decides which names the server answers to.

A foreign site can point its own name at this server's address (DNS rebinding), and then read it through a
reader's browser. It can do that neither with an IP address nor with a name that the owner has chosen.
"""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from newsblaster.config import Config


def machine_name() -> str:
    return socket.gethostname().lower()


def is_own_host(host: str, config: Config, listening_on: str) -> bool:
    """Checks a Host header. Its port is ignored, as a container cannot know the one that it was given."""
    try:
        name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
    except ValueError:
        return False
    return _is_ip_address(name) or name in _own_names(config, listening_on)


def _own_names(config: Config, listening_on: str) -> set[str | None]:
    short = machine_name().partition(".")[0]
    machine = "localhost", machine_name(), short, f"{short}.local", listening_on.lower().removesuffix(".")
    public = (urlsplit(url).hostname for url in (config.site.url, config.site.feedback_url) if url)
    return {*machine, *public, *config.server.host_names}


def _is_ip_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
