"""Makes the links in a served feed absolute, as many feed readers do not resolve relative ones."""

from urllib.parse import quote, urljoin

from flask import Response, request
from lxml import etree, html

from newsblaster.config import Config
from newsblaster.server.guards import is_https, public_address

ATOM = "{http://www.w3.org/2005/Atom}"


def with_absolute_links(config: Config, response: Response) -> Response:
    """Returns any response but a whole Atom feed as it is. With `site.url`, the file has absolute links."""
    if config.site.url or response.status_code != 200 or not request.path.endswith(".xml"):
        return response
    response.direct_passthrough = False
    try:
        feed = etree.fromstring(response.get_data())
    except etree.XMLSyntaxError:  # a user's own file
        return response
    if feed.tag == f"{ATOM}feed":
        root = public_address(config) or f"{'https' if is_https(config) else 'http'}://{request.host}/"
        address = root + quote(request.path[1:])
        for link in feed.iterfind(f".//{ATOM}link[@href]"):
            link.set("href", urljoin(address, link.attrib["href"]))
        for content in feed.iterfind(f".//{ATOM}content[@type='html']"):
            content.text = _resolve_links(content.text or "", address)
        response.set_data(etree.tostring(feed, encoding="utf-8", xml_declaration=True))
    return response


def _resolve_links(markup: str, address: str) -> str:
    fragment = html.fragment_fromstring(markup, create_parent="div")
    fragment.make_links_absolute(address, handle_failures="ignore")
    return html.tostring(fragment, encoding="unicode")
