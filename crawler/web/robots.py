"""Parses the rules of a robots.txt that apply to us."""

import re

from protego import Protego

from crawler.permissions import ROBOT_NAME

MAX_ROBOTS_BYTES = 500 * 1024  # RFC 9309 asks crawlers to read at least this much.

_COMMENT = re.compile(rb"#[^\r\n]*")  # Protego would end a comment at any of Unicode's line breaks.
_AGENT_LINE = re.compile(r"\s*user(?:-|\s*)agent(?:\s*:|\s)\s*(\*?)([a-z_-]*)", re.IGNORECASE)


def read_robots(content: bytes) -> Protego:
    # The cut is at a line's end, since half of an Allow line would allow too much.
    if len(content) > MAX_ROBOTS_BYTES:
        content = content[: max(content.rfind(end, 0, MAX_ROBOTS_BYTES + 1) for end in b"\r\n") + 1]
    lines = _COMMENT.sub(b"", content).decode("utf-8-sig", errors="replace").splitlines()
    return Protego.parse("\n".join(map(_normalize_agent, lines)))


def _normalize_agent(line: str) -> str:
    """Reduces the user agents to three: us, everyone, and one for all others.

    Protego copies each rule for every agent of its group, which can take gigabytes, and it takes "news" for
    our name but not "Newsblaster/1.0".
    """
    if not (found := _AGENT_LINE.match(line)):
        return line
    star, name = found.groups()
    if name.lower() == ROBOT_NAME:
        return f"User-agent: {ROBOT_NAME}"
    return "User-agent: *" if star and not name else "User-agent: other"
