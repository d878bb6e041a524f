"""Reads a published site as a browser without scripts would."""

import os
from functools import cache
from urllib.parse import unquote, urlsplit

import lxml.html


def page(output, path):
    return lxml.html.fromstring((output / path).read_bytes())


def text(output, path, xpath="//main"):
    """Returns the text of some elements, as a reader who hides no outlet has it."""
    tree = page(output, path)
    for alternatives in tree.xpath("//template[@data-alternatives]"):
        alternatives.drop_tree()
    return " ".join(" ".join(node.text_content() for node in tree.xpath(xpath)).split())


def tiles(output, path):
    """Returns the ids of the photos on one page of a grid."""
    links = page(output, path).xpath("//*[@id='photos']/figure/a/@href")
    return [link.rpartition("/")[2].removesuffix(".html") for link in links]


def contents(output):
    return {str(file.relative_to(output)): file.read_bytes() for file in output.rglob("*") if file.is_file()}


def faults(output):
    """Returns the truncated pages, and the links that are dead or would break under another path."""
    found = []
    for file in output.rglob("*.html"):
        markup = file.read_bytes()
        if not markup.rstrip().endswith(b"</html>"):
            found.append((file, "cut short"))
        found += [
            (file, path)
            for path in _links(markup)
            if path.startswith("/") or not os.access(f"{file.parent}/{path}", os.R_OK) or path.endswith("/")
        ]
    return found


@cache
def _links(markup):
    links = map(urlsplit, lxml.html.fromstring(markup).xpath("//@href | //@src | //@data-large"))
    return {unquote(link.path) for link in links if link.path and not link.scheme}
