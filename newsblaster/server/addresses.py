"""Tells the owner where the server can be reached."""

from dataclasses import dataclass
from ipaddress import ip_address

from newsblaster.config import Config
from newsblaster.server.guards import public_address
from newsblaster.server.hosts import machine_name


@dataclass(frozen=True)
class Address:
    host: str  # as the owner gave it
    ip: str
    port: int

    @property
    def url(self) -> str:
        """The address for a browser on this machine."""
        return self._url("127.0.0.1" if ip_address(self.ip).is_unspecified else self.host)

    def notes(self, config: Config) -> list[str]:
        if ip_address(self.ip).is_loopback:
            if self.host in (self.ip, "localhost"):
                return []
            return [f"Here {self.host} is {self.ip}, which no other device reaches. Try --host 0.0.0.0."]
        notes = [
            f"Other devices reach it at {url}, or by this machine's IP address."
            for url in self._named_urls(config)[:1]
        ]
        if not config.server.has_password:
            notes.append("Anyone on the network can read it, unless you set password under [server].")
        return notes

    def sign_in_message(self, config: Config, secret: str) -> str:
        places = [("The editor signs in at", self.url)]
        places += [("or, by name, at", url) for url in self._named_urls(config)]
        if public := public_address(config):
            places.append(("or, through a proxy, at", public))
        return "\n".join(f"{words} {url}sign-in?key={secret}" for words, url in places)

    def _named_urls(self, config: Config) -> list[str]:
        if not ip_address(self.ip).is_unspecified:
            return []
        return [self._url(name) for name in config.server.host_names or [machine_name()]]

    def _url(self, host: str) -> str:
        return f"http://[{host}]:{self.port}/" if ":" in host else f"http://{host}:{self.port}/"
