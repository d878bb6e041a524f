"""Splits an article's own prose into sentences, leaving out what the page put around it."""

import re
from collections.abc import Iterator
from functools import lru_cache

import sentencex

from pipeline.text.phrases import load_phrases
from pipeline.text.tokens import count_words, extract_terms

MAX_CHARACTERS = 3000  # news puts what matters first
MIN_WORDS, MAX_WORDS = 5, 70
MAX_STANDFIRST_CHARACTERS = 140  # feeds cut their descriptions, often without a mark, from about 150
MIN_EXCERPT_WORDS = 15  # a sentence that is cut off sooner has seldom made its point

# A line that starts in lower case was only wrapped, and an embedded post keeps its author's line.
_PARAGRAPH_BREAK = re.compile(r"\n(?![a-z]|\s{0,3}[—–-].{1,60}\(@)")
_SENTENCE_END = re.compile(r"(?<!\.\.)(?<!\. \.)[.!?。！？।؟۔։።][\"'”’“»«」)]*$")
_FALSE_END = re.compile(r"(?<=\b[A-Z]\.)(?=\w)|(?<=[ap]\.m\.) [A-Z]{2,4}\b|\s*[,;]|\s+[a-z]+\b")
_DOUBLED_STOP = re.compile(r"(?<=\w)\.\.$")
_CUT_OFF = re.compile(r"(?:…|\.\.\.)\]?$")
_PLACE = r"[A-ZÀ-Þ][\w.'’]*(?:[ ,/-]{1,2}[A-ZÀ-Þ\d][\w.'’]*){0,6}"
_DATELINE = re.compile(
    rf"""(?:{_PLACE}\ ?)?\([A-Za-z][\w\ ./]{{1,30}}\)(?:\ ?[-–—:]+\ ?|\ ?(?=[A-Z"“]))  # Oslo (Agency) -
    | (?=[A-ZÀ-Þ.]{{2}}[A-ZÀ-Þ.\ ]){_PLACE}(?:\ ?[–—]+\ ?|\ ?--\ ?|\ -\ |:\ )         # OSLO, Norway -
    | [A-ZÀ-Þ][\w.]+(?:,?\ [A-ZÀ-Þ][\w.]+){{0,2}}\ (?:[–—]|--?)\ (?=[A-ZÀ-Þ"“])(?![^.]*[–—])  # Oslo -
    | [•*·▪►–—-]\ +""",
    re.VERBOSE,
)
# This matches captions, credits and embedded posts, which rule out their whole paragraph.
_CAPTION_OR_EMBED = re.compile(
    r"""(?i:\b(?:
        (?:photo(?:graph)?|image|picture|illustration|video|media|foto)s?\ ?(?::|/|caption|credit|copyright)
      | (?:file|handout|undated|this(?:\ [\w.,]+){0,5})\ (?:photo|image|picture)\b
      | (?:photo(?:graph)?|illustration)\ by\b | getty\ images | pictured\b | toggle\ caption))
    | ,\ (?:from\ |far\ )?(?:left|right|cent(?:er|re)), | \((?:left|right|cent(?:er|re)|L|C)\)
    | [.)]\ [(|]?\ ?[A-Z][\w.'’ -]{1,40}/\ ?[A-Z][\w ./'’,-]{1,50}(?<!\.)$  # ends in Photographer/Agency
    | \.\ \([^()]{1,50}/[^()]{1,50}\)$
    | \(@\w+\)""",
    re.VERBOSE,
)
# This matches promotions, notices, bylines and links.
_BOILERPLATE = re.compile(
    r"""(?i:\b(?:
        (?<!to\ )sign\ up\ (?:for|to|here|now) | subscribe\ (?:to|now|today|for|here) | (?:click|tap)\ here
      | your\ (?:inbox|browser|device) | (?:our|this|daily|weekly|free)\ newsletter | uses?\ cookies
      | all\ rights\ reserved | (?:opinions|views)\ expressed | developing\ story
      | this\ (?:article|story|post)\ (?:was|has\ been|is|will\ be|originally|first)
      | contributed\ (?:reporting|to\ this) | reporting\ by | can\ be\ reached\ at)\b)
    | (?i:^\W*(?:read|watch|listen|follow|related|see\ also|editor.s\ note|updated?|correction|copyright)
        (?:\ ?:|\ (?:more|also|the|our|us|him|her|live|on|to|\d+)\b))
    | ^By\ (?:[A-Z][\w.'’-]*,?\ (?:and\ )?)+[A-Z][\w'’-]*(?:\.$|,?\ (?i:updated|published|staff))
    | \b([A-Z]\w+[a-z])\b.{1,40}\b\1[A-Z\d]  # a link's pop-up, run into the text
    | https?:// | www\. | \.com/ | \w@\w | [©|] | </?[a-z]+[ >] | &\#?\w+;""",
    re.VERBOSE,
)


def extract_sentences(text: str, language: str) -> Iterator[str]:
    """Yields whole sentences in order, as they appear in the text. A standfirst gains its full stop."""
    if _is_standfirst(text.strip(), language):
        text = f"{text.strip()}."
    return (sentence for sentence in _extract_prose(text, language) if _SENTENCE_END.search(sentence))


def extract_excerpt(text: str, language: str) -> str:
    """Returns the text's first sentence, up to its last whole word, if a feed cut it off late; or else ""."""
    sentence = next(_extract_prose(text, language), "")
    if not _CUT_OFF.search(sentence) or count_words(sentence) <= MIN_EXCERPT_WORDS:
        return ""
    words = sentence.split(" ")[:-1]
    while words and not extract_terms(words[-1], language):
        words.pop()
    return f"{' '.join(words).rstrip(',;:')}…" if words else ""


def _extract_prose(text: str, language: str) -> Iterator[str]:
    for line in _PARAGRAPH_BREAK.split(text[:MAX_CHARACTERS]):
        paragraph = _DOUBLED_STOP.sub(".", line.strip())
        # A long paragraph may be a whole article whose line breaks were lost.
        if len(paragraph) < 600 and _CAPTION_OR_EMBED.search(paragraph):
            continue
        sentences = _split(_remove_dateline(paragraph), language)
        yield from (sentence for sentence in sentences if _is_prose(sentence, language))


def _is_standfirst(text: str, language: str) -> bool:
    """Detects a feed's one-line description that lacks nothing but its full stop."""
    if len(text) > MAX_STANDFIRST_CHARACTERS or "\n" in text or not text[-1:].isalnum():
        return False
    return bool(extract_terms(text.split()[-1], language))


def _split(paragraph: str, language: str) -> Iterator[str]:
    start = 0
    for boundary in sentencex.get_sentence_boundaries(language, paragraph):
        end = boundary["end_index"]
        if end == len(paragraph) or not _FALSE_END.match(paragraph, len(paragraph[:end].rstrip())):
            yield paragraph[start:end].strip()
            start = end


def _remove_dateline(paragraph: str) -> str:
    dateline = _DATELINE.match(paragraph)
    return paragraph[dateline.end() :] if dateline else paragraph


def _is_heading(sentence: str) -> bool:
    """Detects a heading, or the name under a portrait: nearly every word is capitalized."""
    initials = [word[0] for word in sentence.split() if len(word) > 3]
    return sum(map(str.isupper, initials)) > 2 and not any(map(str.islower, initials))


@lru_cache(maxsize=4096)  # choosing reports, a headline and a summary each read the same sentences
def _is_prose(sentence: str, language: str) -> bool:
    return (
        MIN_WORDS <= count_words(sentence) <= MAX_WORDS
        and not load_phrases(language).notice.search(sentence)
        and not _is_heading(sentence)
        and not (_BOILERPLATE.search(sentence) or _CAPTION_OR_EMBED.search(sentence))
    )
