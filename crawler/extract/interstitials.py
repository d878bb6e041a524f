"""Recognizes a page that stands in the article's way: a redirect, or a firewall's challenge."""

import re

from crawler.extract.hints import HIDDEN
from crawler.extract.layout import Layout
from crawler.extract.markup import MAX_URL_LENGTH, absolute_url
from crawler.extract.metadata import PageMetadata

REFRESH = re.compile(r"""(\d{1,9})[\d.]*[;,\s]+(?:url ?= ?)?["']?([^"']+)""", re.I)
CHALLENGE_TITLE = re.compile(
    r"\W*(?:just a moment|one moment,? please|attention required|access denied|pardon our interruption"
    r"|(?:security|browser|bot|human|robot) (?:check|checkpoint|verification|challenge)|client challenge"
    r"|ddos.guard|are you a (?:ro)?bot|request (?:rejected|blocked)|access to this page has been denied"
    r"|captcha|un instant|un momento|nur einen moment)\W*(?:$|[|–-])",
    re.I,
)
CHALLENGE_WORDING = re.compile(
    r"checking (?:your browser|if the site connection)|(?:verify|verifying|confirm|prove|sure) (?:that )?you"
    r"(?:.re| are) (?:(?:a )?human|not a (?:ro)?bot)|enable (?:javascript|js) and (?:cookies|disable)"
    r"|unusual (?:traffic|activity) from your|you have been blocked|incapsula incident|\bray id\b",
    re.I,
)
CHALLENGE_SCRIPT = re.compile(r"captcha-delivery|_Incapsula_Resource|awswaf|px-captcha|_cf_chl_opt")
MAX_REDIRECT_DELAY = 5  # seconds
MAX_CHALLENGE_LENGTH = 1500
MAX_SHELL_LENGTH = 30


def find_redirect(metadata: PageMetadata, has_article: bool) -> str:
    """Returns the target of a meta refresh. Beside an article, only one that no browser waits for counts."""
    tag = metadata.refresh
    if tag is None or not (refresh := REFRESH.match(tag.get("content", "").strip())):
        return ""
    is_optional = next(tag.iterancestors("noscript"), None) is not None
    if int(refresh[1]) > (0 if has_article else MAX_REDIRECT_DELAY) or (has_article and is_optional):
        return ""
    target = absolute_url(metadata.base, refresh[2])
    is_usable = target.lower().startswith(("http://", "https://")) and len(target) <= MAX_URL_LENGTH
    return target if is_usable and target.partition("#")[0] != metadata.url.partition("#")[0] else ""


def is_challenge(layout: Layout, metadata: PageMetadata, has_article: bool) -> bool:
    """Returns whether a short page with none of an article's metadata asks for proof of a browser."""
    if metadata.declares_article or sum(line.size for line in layout.lines) > MAX_CHALLENGE_LENGTH:
        return False
    root = layout.boxes[0].element
    is_worded = any(CHALLENGE_WORDING.search(line.text) for line in layout.lines)
    if CHALLENGE_TITLE.match((root.findtext(".//title") or "")[:200]):
        return is_worded or not has_article or not (metadata.canonical or metadata.tag("og:title"))
    if has_article:
        return is_worded and next(root.iter("article", "nav"), None) is None and not metadata.tag("og:title")
    sources = (f"{tag.get('src')} {tag.text}" for tag in root.iter("script", "iframe"))
    return is_worded or (not metadata.tag("og:title") and any(map(CHALLENGE_SCRIPT.search, sources)))


def is_script_shell(layout: Layout, metadata: PageMetadata) -> bool:
    """Returns whether the page is a script and nothing else: no words, and no metadata of its own."""
    if metadata.declares_article or metadata.canonical or metadata.tag("og:title"):
        return False
    shown = sum(line.size for line in layout.lines if not line.box.context & HIDDEN)
    return shown <= MAX_SHELL_LENGTH and layout.boxes[0].element.find(".//script") is not None
