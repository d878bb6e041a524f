"""The static site: pages from the store."""

from newsblaster.site.publishing import publish

__all__ = ["publish"]
