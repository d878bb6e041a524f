"""The [server] table, which says who may reach `serve`."""

import os
import re
from typing import Annotated

from pydantic import AfterValidator

from newsblaster.config.table import Table
from newsblaster.config.values import OneOrMore, Secret

PASSWORD_VARIABLE = "NEWSBLASTER_PASSWORD"
HOST_NAME = re.compile(r"[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63})*")


def _host_name(typed: str) -> str:
    if not HOST_NAME.fullmatch(name := typed.lower().removesuffix(".")):
        raise ValueError(
            f'"{typed}" is not a host name, such as "news.home.arpa", without http:// or a port.'
        )
    return name


class ServerSettings(Table):
    password: Secret = Secret("")
    host_names: Annotated[tuple[Annotated[str, AfterValidator(_host_name)], ...], OneOrMore] = ()

    @property
    def has_password(self) -> bool:
        return bool(self.password or self.reveal_password())

    def reveal_password(self) -> str:
        """Returns "" for an open site. The variable alone protects a container from its first start."""
        return self.password.reveal() or os.environ.get(PASSWORD_VARIABLE, "").strip()
