"""Text processing: tokens, languages, tagging and sentences.

The store imports this package for `opening`, so it must not import its modules, which are slow to load.
"""

OPENING_CHARACTERS = 800  # more than the text encoder's 128 tokens hold


def opening(title: str, text: str) -> str:
    """Returns the headline and first lines. Every stage encodes this string, so they share one vector."""
    return " ".join(f"{title}\n{text[:OPENING_CHARACTERS]}".split())
