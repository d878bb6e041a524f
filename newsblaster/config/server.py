"""The [server] table, which says who may reach `serve`."""

from pydantic import Field

from newsblaster.config.table import Table


class ServerSettings(Table):
    password: str = Field("", repr=False)
