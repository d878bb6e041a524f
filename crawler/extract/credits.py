"""Telling a photo's credit from its caption."""

import re

CREDIT = re.compile(r"\([^()]*\b(?:photo|images|reuters|afp)\b[^()]*\)$|(?:©|\b(?:[pf]h?oto|credit):).*", re.I)


def split_credit(text: str) -> tuple[str, str]:
    """The caption and the credit in a line that may hold either or both."""
    text = " ".join(text.split())
    found = CREDIT.search(text)
    return (text[: found.start()].strip(), found[0].strip("()")) if found else (text, "")
