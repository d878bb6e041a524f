"""Where on a page the article's paragraphs stand."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import islice

from crawler.extract.clutter import mark_paywalls, mark_teasers, vouch_for
from crawler.extract.hints import BODY, CAPTION, COMMENTS, ELSEWHERE, NOT_TEXT
from crawler.extract.layout import Box, Layout, Line
from crawler.extract.prose import Totals, holder, kind, weigh

CONVINCING = 400  # letters of prose that outweigh the names of the boxes around them
HALVING_DISTANCE = 1500  # letters of other prose between the headline and a group that halve its merit


@dataclass(frozen=True, slots=True)
class Column:
    root: Box
    paragraphs: list[Line]  # those that are surely the article's
    spine: set[Box]  # every box around them or around the headline


def find_column(layout: Layout, headline: Box | None) -> Column | None:
    """Take the best group of like paragraphs, then the box that holds them and any that continue them."""
    mark_teasers(layout)
    mark_paywalls(layout)
    anchors = [headline] if headline else []
    vouch_for(layout, anchors)
    weights = [weigh(line) for line in layout.lines]
    held: dict[Box, list[Line]] = defaultdict(list)
    for line, weight in zip(layout.lines, weights, strict=True):
        if weight:
            held[holder(line)].append(line)
    paragraphs = _best_group(layout, held, weights, headline)
    if not paragraphs:
        return None

    holders = [holder(line) for line in paragraphs]
    root = next(box for box in holders[0].outwards() if box.spans(holders[-1]))
    enough = max(0.4 * sum(weights[line.index] for line in paragraphs), CONVINCING)
    for box, lines in held.items():  # an unclosed tag can wrap half of the text in an advert
        is_substantial = len(lines) > 3 and sum(weights[line.index] for line in lines) > enough
        if is_substantial and root.spans(box) and not box.context & COMMENTS:
            holders.append(box)
    spine = vouch_for(layout, holders + anchors)
    return Column(_widened(root, layout, weights, headline), paragraphs, spine)


def _best_group(
    layout: Layout, held: dict[Box, list[Line]], weights: list[float], headline: Box | None
) -> list[Line]:
    top = headline.start if headline else 0
    trusted = [w and w * _trust(line, top) for line, w in zip(layout.lines, weights, strict=True)]
    before = Totals(trusted).before
    groups: dict[Hashable, list[Line]] = defaultdict(list)
    for box, lines in held.items():
        groups[_family(box)] += lines

    def merit(lines: list[Line]) -> float:
        if (
            all(line.box.context & NOT_TEXT for line in lines)
            and sum(weights[line.index] for line in lines) < CONVINCING
        ):
            return 0
        distance = max(before[lines[0].index] - before[top], 0) if headline else 0
        return sum(trusted[line.index] for line in lines) / (1 + distance / HALVING_DISTANCE)

    best = sorted(max(groups.values(), key=merit, default=[]), key=lambda line: line.index)
    if not best or not merit(best):
        return []
    article = next((box for box in best[0].box.outwards() if box.tag == "article"), None)
    if article and headline and article.spans(headline):  # the next article may follow on the same page
        return [line for line in best if line.index < article.end]
    return best


def _trust(line: Line, top: int) -> float:
    context = line.box.context
    trust = (
        0.05
        if context & COMMENTS
        else 0.15
        if context & (CAPTION | ELSEWHERE)
        else 0.5
        if context & NOT_TEXT
        else 1
    )
    return trust * (1.5 if context & BODY else 1) * (0.3 if line.index < top else 1)


def _family(box: Box) -> Hashable:
    """The same for all the containers that one body is split over."""
    own = kind(box)
    if own[1] and box.parent:
        return own, kind(box.parent), box.context & NOT_TEXT
    larger = (
        outer for outer in islice(box.outwards(), 1, 6) if outer.end - outer.start > box.end - box.start + 1
    )
    return own, next(larger, box), box.context & NOT_TEXT


def _widened(root: Box, layout: Layout, weights: list[float], headline: Box | None) -> Box:
    """The box further out that adds much prose and little else."""
    top = headline.end if headline else 0
    counts = [line.index >= top and not line.box.context & NOT_TEXT for line in layout.lines]
    prose = Totals(weight * counted for weight, counted in zip(weights, counts, strict=True))
    noise = Totals(
        len(line.text) + 20 if counts[line.index] and not weights[line.index] else 0 for line in layout.lines
    )
    for box in root.outwards():
        gain = prose[box] - prose[root]
        if gain > 0.25 * prose[root] and gain > 2 * (noise[box] - noise[root]):
            root = box
        if box.tag in ("article", "main") or (headline and box.spans(headline)):
            break
    return root
