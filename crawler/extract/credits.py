"""Separates a photo's credit from its caption."""

import re
from functools import lru_cache

from crawler.extract.markup import collapse_whitespace

LABELS = (
    r"(?:(?:file|archive?|arkiv|symbol|stock|illustrations?|presse?) ?)?"
    r"(?:[pf]h?otos?|photograph(?:y|er)?|fotograf\w{0,2}|fotoğraf|fotó|pictures?|pic|images?|image[nm]"
    r"|bild(?:er|quelle|rechte)?|illustration|ilustración|grafik|graphic|screenshot|collage|montage|copyright"
    r"|cr[eé]dit(?:s|os?)?|source|quelle|fuente|fonte|beeld|kuva|mynd|ljósmynd|zdjęcie|źródło|zdroj"
    r"|фото|источник|写真|撮影|사진|图片?)"
    r"(?: (?:credits?|source|courtesy|photo|illustration))?"
)
AGENCIES = re.compile(
    r"\b(?:AP|AFP|EPA|EFE|PA|APA|ANSA|ANP|NTB|TT|PTI|ANI|AAP|PAP|ČTK|TASS|UPI|SIPA|DPA|dpa|(?i:reuters|getty"
    r"|associated press|canadian press|europa press|agence france|shutterstock|istock\w*|alamy|imago|keystone"
    r"|scanpix|bloomberg|anadolu|xinhua|kyodo|yonhap|picture.alliance|unsplash|pixabay|pexels|wikimedia"
    r"|flickr|adobe stock|photo|foto|images|handout|supplied|courtesy|pool|privat|archiv|archivo))\b"
)
LABEL = re.compile(
    rf"(?:©|Ⓒ|ⓒ|\(c\)|(?<!\w){LABELS}(?: ?[:：=]|(?<=credit)\.{{3}}| by\b| courtesy\b| via\b)|\bfot\."
    r"|(?:^|(?<=\. )|(?<=\())courtesy of\b)\s*",
    re.I,
)
BY = re.compile(r"(?:[Bb]y|von|[Pp]ar|[Pp]or|door|av|af) (?=\S+ \S)")
LICENCE = re.compile(r"\bCC[ -]?(?:BY|0)\b")
LAST_BRACKETS = re.compile(r"[(\[（]((?:[^()\[\]（）]|\([^()]*\))+)[)\]）][. ]*$")
SENTENCE_END = re.compile(r"(?:\w\w[.!?]|[.!?][\"”»“]|\)\.| [|/–—]) ")
SLASHED_NAMES = re.compile(r"[^\W\d]{2} ?/ ?[^\W\d]{2}")
EDGE_PUNCTUATION = " |/–—-·•,;:＝"
MAX_CREDIT_LENGTH = 120


@lru_cache(maxsize=256)  # Each line of a caption is tested several times.
def split_credit(text: str) -> tuple[str, str]:
    """Returns the caption and the credit in a line that may hold either or both."""
    text = collapse_whitespace(text)
    start = _credit_start(text)
    return text[:start].rstrip(EDGE_PUNCTUATION + "(["), clean_credit(text[start:])


def clean_credit(credit: str) -> str:
    """Returns the names alone, without brackets or a label such as "Photo:"."""
    credit = credit.strip(EDGE_PUNCTUATION)
    if brackets := LAST_BRACKETS.match(credit[: 2 * MAX_CREDIT_LENGTH]):
        credit = brackets[1]
    while label := LABEL.match(credit) or BY.match(credit):
        credit = credit[label.end() :]
    return credit.strip(EDGE_PUNCTUATION)


def _credit_start(text: str) -> int:
    tail = max(len(text) - MAX_CREDIT_LENGTH, 0)
    brackets = LAST_BRACKETS.search(text, tail)
    if not tail and _is_bare_credit(text, brackets):
        return 0
    if (sign := text.find("＝", tail)) > 0:  # Japanese papers credit a photo with this sign.
        return sign
    for label in LABEL.finditer(text, tail):
        if brackets and brackets.start() < label.start():
            return brackets.start()
        before, after = text[: label.start()].rstrip(), text[label.end() :]
        opens_a_sentence = not label[0][0].islower() or not before or not before[-1].isalnum()
        if opens_a_sentence and (
            before or "©" in label[0] or looks_like_names(after) or LICENCE.search(after)
        ):
            return label.start()
    if brackets and looks_like_names(brackets[1]):
        follows_a_sentence = (
            text[: brackets.start()].rstrip().endswith((".", "!", "?")) and " " in brackets[1]
        )
        if follows_a_sentence or AGENCIES.search(brackets[1]) or SLASHED_NAMES.search(brackets[1]):
            return brackets.start()
    starts = [0] * (tail == 0) + [end.end() for end in SENTENCE_END.finditer(text, tail)]
    for start in starts:
        rest = text[start:]
        is_set_off = text[:start].endswith((" | ", ". / "))
        if (
            (is_set_off or AGENCIES.search(rest) or SLASHED_NAMES.search(rest))
            and looks_like_names(rest)
            and not re.search(r"\w{3}\. ", rest)
        ):
            return start
    return len(text)


def _is_bare_credit(text: str, brackets: re.Match[str] | None) -> bool:
    """Returns whether the whole text is a name in brackets, or after a word such as "by"."""
    if brackets and not brackets.start():
        return looks_like_names(brackets[1])
    by = BY.match(text)
    return bool(by and all(word[0].isupper() for word in text[by.end() :].split()) and text.count(" ") <= 4)


def looks_like_names(text: str) -> bool:
    """Returns whether the text reads as people and agencies rather than as a sentence."""
    words = [
        word
        for word in re.findall(r"[^\s/|,]+", text)
        if word not in ("via", "for", "of", "the", "and", "de")
    ]
    common = sum(word.islower() and not AGENCIES.search(word) and "." not in word[:-1] for word in words)
    return len(words) <= 12 and common <= len(words) // 4
