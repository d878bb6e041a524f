"""Lists of feeds, as feed readers exchange them."""

import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

from newsblaster.formats.text import read_text

# An unclosed <title>, or a link pasted into a description, would hide the feeds after it.
OTHER_TAG = re.compile(r"</?(?!outline\b)[a-z](?:(?!xmlurl)[^<>])*>", re.IGNORECASE)
BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")  # HTML would read "&reg_id=3" as "®_id=3"


class Outline(NamedTuple):
    name: str
    url: str
    folders: tuple[str, ...]  # the innermost first


def read_opml(file: Path) -> Iterator[Outline]:
    """Parses the file as HTML, since few OPML files are well-formed XML."""
    markup = BARE_AMPERSAND.sub("&amp;", OTHER_TAG.sub("", read_text(file)))
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        document = BeautifulSoup(markup, "lxml")
    for outline in document.find_all("outline", xmlurl=True):
        folders = (parent for parent in outline.find_parents("outline") if not parent.has_attr("xmlurl"))
        yield Outline(_name(outline), str(outline["xmlurl"]).strip(), tuple(map(_name, folders)))


def write_opml(title: str, outlines: Iterable[Outline]) -> bytes:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = title
    body = ElementTree.SubElement(root, "body")
    folders: dict[tuple[ElementTree.Element, str], ElementTree.Element] = {}
    for outline in outlines:
        parent = body
        for name in reversed(outline.folders):
            if (parent, name) not in folders:
                folders[parent, name] = ElementTree.SubElement(parent, "outline", text=name)
            parent = folders[parent, name]
        ElementTree.SubElement(parent, "outline", type="rss", text=outline.name, xmlUrl=outline.url)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _name(outline: Tag) -> str:
    return " ".join(str(outline.get("text") or outline.get("title") or "").split())
