"""Reads the text files that users bring."""

import sys
from pathlib import Path

from bs4.dammit import EncodingDetector, UnicodeDammit

from newsblaster.errors import InputError

STANDARD_INPUT = Path("-")


def read_text(path: Path) -> str:
    try:
        content = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if not content:
        return ""
    legacy = EncodingDetector.find_declared_encoding(content) or "windows-1252"  # as XML declares it
    return UnicodeDammit(content, user_encodings=["utf-8", legacy, "windows-1252"]).unicode_markup or ""
