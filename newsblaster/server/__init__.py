"""Serves the site, and takes labels."""

from newsblaster.server.listener import listening

__all__ = ["listening"]
