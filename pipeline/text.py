"""The text that stands for an article."""

OPENING_CHARACTERS = 800  # more than the text encoder's 128 tokens hold


def opening(title: str, text: str) -> str:
    """The headline and first lines. Every stage encodes this same string, so one vector serves them all."""
    return " ".join(f"{title}\n{text[:OPENING_CHARACTERS]}".split())
