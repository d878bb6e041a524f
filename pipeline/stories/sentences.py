"""The sentences of an article's own prose, without what the page put around them."""

import re
from collections.abc import Iterator

import sentencex

from pipeline.stories.words import length_in_words

READ_CHARACTERS = 4000  # news puts what matters first
SHORTEST, LONGEST = 5, 70  # words

_PARAGRAPH_BREAK = re.compile(r"\n(?![a-z])")  # a line that starts in lower case was only wrapped
_ENDING = re.compile(r"(?<!\.\.)(?<!\. \.)[.!?。！？।؟۔։።][\"'”’“»«」)]*$")
_PLACE = r"[A-ZÀ-Þ][\w.'’]*(?:[ ,/-]{1,2}[A-ZÀ-Þ\d][\w.'’]*){0,6}"
_DATELINE = re.compile(
    rf"""(?:{_PLACE}\ ?)?\([A-Za-z][\w\ ./]{{1,30}}\)(?:\ ?[-–—:]+\ ?|\ ?(?=[A-Z"“]))  # Oslo (Agency) -
    | (?=[A-ZÀ-Þ.]{{2}}[A-ZÀ-Þ.\ ]){_PLACE}(?:\ ?[–—]+\ ?|\ ?--\ ?|\ -\ |:\ )         # OSLO, Norway -
    | [A-ZÀ-Þ][\w.]+(?:,?\ [A-ZÀ-Þ][\w.]+){{0,2}}\ (?:[–—]|--?)\ (?=[A-ZÀ-Þ"“])(?![^.]*[–—])  # Oslo -
    | [•*·▪►–—-]\ +""",
    re.VERBOSE,
)
_CAPTION = re.compile(
    r"""(?i:\b(?:photo(?:graph)?|image|picture|illustration|video|media|foto)s?\ ?(?:[:/]|caption|credit|copyright)
      | \b(?:file|handout|undated)\ (?:photo|image|picture) | \bthis\ (?:[\w.,]+\ ){0,5}(?:photo|image|picture)\b
      | \bgetty\ images | \bpictured\b | \b(?:photo(?:graph)?|illustration)\ by\b | \btoggle\ caption)
    | ,\ (?:from\ |far\ )?(?:left|right|cent(?:er|re)), | \((?:L|C|left|right|cent(?:er|re))\)
    | [.)]\ [(|]?\ ?(?:[A-Z][\w.'’-]*\ ?){1,4}/\ ?[A-Z][\w\ ./'’,-]{1,50}\)?$  # ends in Photographer/Agency
    """,
    re.VERBOSE,
)
_FURNITURE = re.compile(
    r"""(?i:\b(?:sign\ up\ (?:for|to|here|now)|subscribe\ (?:to|now|today|for|here)|(?:click|tap)\ here|your\ inbox
      | (?:our|this|daily|weekly|free)\ newsletter|all\ rights\ reserved|contributed\ (?:reporting|to\ this)
      | this\ (?:article|story|post|report)\ (?:was|has\ been|is|will\ be|originally|first)|(?:opinions|views)\ expressed
      | developing\ story|reporting\ by|can\ be\ reached\ at|your\ (?:browser|device)|uses?\ cookies)\b
      | ^\W*(?:read|watch|listen|follow|related|see\ also|editor.s\ note|updated?|correction|copyright)\b
        (?:\ ?:|\ (?:more|also|the|our|us|him|her|live|on|to|\d))
      | https?://|www\.|\.com/|©|\w@\w)
    | ^By\ (?:[A-Z][\w.'’-]*,?\ (?:and\ )?)+[A-Z][\w'’-]*(?:\.$|\ ?\||,?\ (?:[Uu]pdated|[Pp]ublished|[Ss]taff))
    | \b([A-Z][a-z]{2,})\b.{1,40}\b\1[A-Z\d'‘]{1}(?<!['’])  # a link's pop-up, run into the text
    | \|""",
    re.VERBOSE,
)


def prose(text: str, language: str) -> Iterator[str]:
    """Whole sentences in their order, each exactly as it stands in the text."""
    for line in _PARAGRAPH_BREAK.split(text[:READ_CHARACTERS]):
        paragraph = line.strip()
        # A long paragraph may be a whole article whose line breaks were lost.
        if len(paragraph) < 600 and _CAPTION.search(paragraph):
            continue
        for piece in sentencex.segment(language, _without_dateline(paragraph)):
            if _is_prose(sentence := piece.strip()):
                yield sentence


def _without_dateline(paragraph: str) -> str:
    dateline = _DATELINE.match(paragraph)
    return paragraph[dateline.end() :] if dateline else paragraph


def _is_prose(sentence: str) -> bool:
    return (
        SHORTEST <= length_in_words(sentence) <= LONGEST
        and bool(_ENDING.search(sentence))
        and not sentence.isupper()
        and not (_FURNITURE.search(sentence) or _CAPTION.search(sentence))
    )
