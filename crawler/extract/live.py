"""Finds the posts of a live page, which would otherwise pass for teasers of other articles."""

import re
from collections import defaultdict
from collections.abc import Hashable
from itertools import islice

from crawler.extract.hints import COMMENTS, DATE
from crawler.extract.layout import Box, Layout
from crawler.extract.metadata import PageMetadata, has_type
from crawler.extract.prose import TEXT_TAGS, PrefixSums, prose_weight, template_key

LIVE = re.compile(
    r"\b(?:live(?:blog|ticker)?|(?:news)?ticker|newsblog|as.it.happened|en.(?:direct|directo|vivo)|diretta"
    r"|ao.vivo|direkte?|na.żywo)\b",
    re.I,
)
CLOCK = re.compile(r"\b\d\d?[:.h][0-5]\d")
MAX_STAMP_LENGTH = 40
MAX_LINKED_SHARE = 0.3
MIN_POSTS = 2


def may_be_live(metadata: PageMetadata) -> bool:
    is_declared = any(has_type(node, "LiveBlog") for node in metadata.nodes)
    return is_declared or bool(LIVE.search(f"{metadata.url} {metadata.tag('og:title')}"))


def find_posts(layout: Layout, headline: Box | None) -> list[Box]:
    """Returns the largest set of like boxes below the headline that each hold a time and some prose."""
    prose = PrefixSums(map(prose_weight, layout.lines))
    unlinked = PrefixSums(line.size * (MAX_LINKED_SHARE - line.link_density) for line in layout.lines)
    top = headline.end if headline else 0
    groups: dict[Hashable, dict[Box, None]] = defaultdict(dict)
    for line in layout.lines[top:]:
        is_stamp = line.box.hints & DATE or CLOCK.search(line.text[:MAX_STAMP_LENGTH])
        if not is_stamp or line.size > MAX_STAMP_LENGTH or line.box.context & COMMENTS:
            continue
        around = islice(line.box.self_and_ancestors(), 8)
        post = next((box for box in around if prose[box] > 20 and box.tag not in TEXT_TAGS - {"li"}), None)
        if post and post.parent and post.start >= top and unlinked[post] > 0:
            groups[post.tag, template_key(post.parent)][post] = None
    posts = max(groups.values(), key=lambda group: sum(prose[post] for post in group), default={})
    return list(posts) if len(posts) >= MIN_POSTS else []
