"""Publishes the archive as a static site, rendering only what has changed.

A build target is a group of files that are rendered together, such as a story's page. `planning` marks the
targets that are dirty, `rendering` calls the renderer in `pages` for each, and `staging` moves the files
into the output. To add a page, write a template and a renderer, list the renderer in `rendering.RENDERERS`,
and mark its target dirty in `planning`.

Users override templates, so the names of template variables, and of the fields that templates read, are
public and do not change.
"""

from newsblaster.site.ownership import check_output
from newsblaster.site.publishing import publish

__all__ = ["check_output", "publish"]
