"""Failures that a user can fix. Their messages are shown as they stand, without a traceback."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

MAX_QUOTED_LENGTH = 60  # characters of a wrong value that a message repeats
# Matches credentials after a scheme, or "user:password@" at the start of a quoted URL that lacks one.
CREDENTIALS = re.compile(r"""(?<=://)(?:[^/\n:]*:[^/\n]*|[^/\s]+)@|(?<=["'])[^\s/:"']+:[^\s/"]*@""")


class NewsblasterError(Exception):
    exit_status = 1


class InputError(NewsblasterError):
    """A wrong call, config or input file."""

    exit_status = 2


class ArchiveError(NewsblasterError):
    """The archive cannot be opened or written."""


class BusyError(NewsblasterError):
    """Another process is working on the archive."""


def hide_passwords(text: str) -> str:
    return CREDENTIALS.sub("***@", text)


def did_you_mean(given: str, allowed: Iterable[str]) -> str:
    by_lower_case = {name.lower(): name for name in allowed}
    near = get_close_matches(given.lower(), by_lower_case, n=1)
    return f'Did you mean "{by_lower_case[near[0]]}"?' if near else ""


def list_allowed(given: str, allowed: Collection[str]) -> str:
    """Returns the end of a message about a wrong name: the nearest match, and the allowed names."""
    return f"{did_you_mean(given, allowed)} Allowed: {', '.join(allowed)}.".lstrip()
