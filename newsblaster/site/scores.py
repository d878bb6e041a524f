"""Keeps a score such as "2-1" on one line, with markup alone, so that the text stays as it is."""

import html
import re

from markupsafe import Markup

SCORE = re.compile(r"\b(?<![-–])\d{1,3}[-–]\d{1,3}\b(?![-–]\d)")


def keep_scores_whole(text: str) -> Markup:
    return Markup(SCORE.sub(r'<span class="score">\g<0></span>', html.escape(text)))
