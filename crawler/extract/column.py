"""Finds the part of a page that holds the article's paragraphs."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import islice

from crawler.extract.clutter import clear_ancestor_hints, mark_paywalls, mark_teasers
from crawler.extract.hints import BARRIER, BODY, CAPTION, COMMENTS, FIGURE, NOT_TEXT, PROMOTION
from crawler.extract.layout import Box, Layout, Line
from crawler.extract.live import find_posts
from crawler.extract.notices import prompt_kind
from crawler.extract.prose import PrefixSums, container_of, prose_weight, template_key

MIN_CONVINCING_PROSE = 400  # letters that outweigh the names of the boxes around them
MAX_HEADER_LINES = 60
HALVING_DISTANCE = 1500  # letters of other prose after the headline that halve a group's score


@dataclass(frozen=True, slots=True)
class ArticleColumn:
    root: Box
    paragraphs: list[Line]  # lines that certainly belong to the article
    ancestors: set[Box]  # all boxes around the paragraphs or the headline


def find_column(layout: Layout, headline: Box | None, is_live: bool) -> ArticleColumn | None:
    """Finds the best group of similar paragraphs, and the box that holds them and any that continue them."""
    mark_teasers(layout)
    mark_paywalls(layout)
    anchors = [headline] if headline else []
    clear_ancestor_hints(layout, anchors)
    weights = [prose_weight(line) for line in layout.lines]
    by_container: dict[Box, list[Line]] = defaultdict(list)
    for line, weight in zip(layout.lines, weights, strict=True):
        if weight:
            by_container[container_of(line)].append(line)
    paragraphs = _best_group(layout, by_container, weights, headline)
    if is_live and (column := _live_column(layout, weights, headline, paragraphs)):
        return column
    if not paragraphs:
        return None

    containers = [container_of(line) for line in paragraphs]
    root = next(box for box in containers[0].self_and_ancestors() if box.spans(containers[-1]))
    enough = max(0.4 * sum(weights[line.index] for line in paragraphs), MIN_CONVINCING_PROSE)
    for box, lines in by_container.items():  # An unclosed tag can wrap half of the text in an advert.
        is_substantial = len(lines) > 3 and sum(weights[line.index] for line in lines) > enough
        if is_substantial and root.spans(box) and not box.context & COMMENTS:
            containers.append(box)
    ancestors = clear_ancestor_hints(layout, containers + anchors)
    return ArticleColumn(_widen(root, layout, weights, headline), paragraphs, ancestors)


def _live_column(
    layout: Layout, weights: list[float], headline: Box | None, rival: list[Line]
) -> ArticleColumn | None:
    """Returns the column of a live page's posts, unless they are a mere ticker beside the `rival` text."""
    posts = find_posts(layout, headline)
    indexes = sorted({index for post in posts for index in range(post.start, post.end) if weights[index]})
    if not posts or sum(weights[i] for i in indexes) < sum(weights[line.index] for line in rival):
        return None
    ancestors = clear_ancestor_hints(layout, [*posts, headline] if headline else posts)
    paragraphs = [layout.lines[i] for i in indexes if not layout.lines[i].box.context & (NOT_TEXT | FIGURE)]
    root = next(box for box in posts[0].self_and_ancestors() if box.spans(posts[-1]))
    return ArticleColumn(root, paragraphs or [layout.lines[i] for i in indexes], ancestors)


def _best_group(
    layout: Layout, by_container: dict[Box, list[Line]], weights: list[float], headline: Box | None
) -> list[Line]:
    top = headline.start if headline else 0
    trusted = [w and w * _trust(line, top) for line, w in zip(layout.lines, weights, strict=True)]
    before = PrefixSums(trusted).before
    groups: dict[Hashable, list[Line]] = defaultdict(list)
    for box, lines in by_container.items():
        groups[_group_key(box)] += lines

    def score(lines: list[Line]) -> float:
        if (
            all(line.box.context & NOT_TEXT for line in lines)
            and sum(weights[line.index] for line in lines) < MIN_CONVINCING_PROSE
        ):
            return 0
        distance = max(before[lines[0].index] - before[top], 0) if headline else 0
        return sum(trusted[line.index] for line in lines) / (1 + distance / HALVING_DISTANCE)

    best = sorted(max(groups.values(), key=score, default=[]), key=lambda line: line.index)
    if not best or not score(best):
        return []
    if headline and _is_notice(best, headline):  # A short article has less prose than a cookie notice.
        below = (lines for lines in groups.values() if 0 <= lines[0].index - headline.end < MAX_HEADER_LINES)
        rivals = (lines for lines in below if score(lines) and not _is_notice(lines, headline))
        best = sorted(max(rivals, key=score, default=best), key=lambda line: line.index)
    article = next((box for box in best[0].box.self_and_ancestors() if box.tag == "article"), None)
    if article and headline and article.spans(headline):  # The next article may follow on the same page.
        return [line for line in best if line.index < article.end]
    return best


def _is_notice(lines: list[Line], headline: Box) -> bool:
    """Returns whether the lines are worded or marked as a notice, and stand apart from the headline."""
    article = next((box for box in headline.self_and_ancestors() if box.tag in ("article", "main")), None)
    if article.spans(lines[0].box) if article else container_of(lines[0]).spans(headline):
        return False
    is_apart = article or lines[0].index < headline.start
    is_marked = is_apart and all(line.box.context & BARRIER for line in lines)
    return bool(is_marked) or prompt_kind(lines[0]) == "cookie notice"


def _trust(line: Line, top: int) -> float:
    context = line.box.context
    trust = (
        0.05
        if context & COMMENTS
        else 0.15
        if context & (CAPTION | PROMOTION)
        else 0.5
        if context & NOT_TEXT
        else 1
    )
    return trust * (1.5 if context & BODY else 1) * (0.3 if line.index < top else 1)


def _group_key(box: Box) -> Hashable:
    """Returns a key that is the same for all the containers that one article body is split over."""
    own = template_key(box)
    if own[1] and box.parent:
        return own, template_key(box.parent), box.context & NOT_TEXT
    larger = (
        outer
        for outer in islice(box.self_and_ancestors(), 1, 6)
        if outer.end - outer.start > box.end - box.start + 1
    )
    return own, next(larger, box), box.context & NOT_TEXT


def _widen(root: Box, layout: Layout, weights: list[float], headline: Box | None) -> Box:
    """Returns the outer box that adds much prose and little else, or `root` if there is none."""
    top = headline.end if headline else 0
    counts = [line.index >= top and not line.box.context & NOT_TEXT for line in layout.lines]
    prose = PrefixSums(weight * counted for weight, counted in zip(weights, counts, strict=True))
    noise = PrefixSums(
        len(line.text) + 20 if counts[line.index] and not weights[line.index] else 0 for line in layout.lines
    )
    for box in root.self_and_ancestors():
        gain = prose[box] - prose[root]
        if gain > 0.25 * prose[root] and gain > 2 * (noise[box] - noise[root]):
            root = box
        if box.tag in ("article", "main") or (headline and box.spans(headline)):
            break
    return root
