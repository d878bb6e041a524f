"""Says in the user's terms what is wrong with a config."""

import re
from tomllib import TOMLDecodeError

from pydantic_core import ErrorDetails

SOURCE_EXAMPLE = '[[sources]]\nname = "Example"\nurl = "https://example.com/feed"'
ERROR_MESSAGES = {
    "missing": "is missing.",
    "model_type": "must be a table, with its name in [brackets] on a line above its keys.",
    "dict_type": "must be a table, with its name in [brackets] on a line above its keys.",
    "string_type": "must be text in quotes.",
    "string_too_short": "must not be empty.",
    "string_pattern_mismatch": "may hold only plain ASCII characters.",
}
HINTS_BY_ERROR = {
    r"Cannot declare .* twice": "A [table] may stand only once, so move these keys up to the first.",
    r"Cannot overwrite": "This key is already set in its table. Keep one.",
    r"Unescaped '\\'|Invalid hex": "Put text with backslashes in single quotes: key = 'a\\b'.",
}
HINTS_BY_LINE = {
    r"\xa0": "This line has a no-break space, as text from a web page may. Type it anew.",
    r"^\s*```": "Delete this line, which is Markdown.",
    r"=\s*(?i:true|false|yes|no|on|off)\s*(#|$)": "Write true or false, in lower case.",
    r"=\s*\d+,\d": "A number has no commas: 1.5 or 1500.",
    r"=\s*\d[\d.]*\s*[a-zA-Z]+\s*(#|$)": "A number has no unit. Text goes in straight quotes.",
    r'=\s*(\[|".*",)': 'A list has brackets, straight quotes and commas: key = ["one", "two"].',
}
GENERAL_HINT = 'Text goes in straight quotes: key = "text".'


def explain_syntax_error(error: TOMLDecodeError, text: str) -> str:
    """Adds the likely remedy. It does not quote the line, which may hold a secret."""
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    hints = (
        hint
        for patterns, searched in ((HINTS_BY_ERROR, str(error)), (HINTS_BY_LINE, line))
        for pattern, hint in patterns.items()
        if re.search(pattern, searched)
    )
    return f"{error}. {next(hints, GENERAL_HINT)}"


def explain_wrong_value(problem: ErrorDetails) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]).lstrip(
        "."
    )
    if key == "sources":
        return f"sources must be one or more blocks like this:\n{SOURCE_EXAMPLE}"
    if problem["type"] == "value_error":
        return f"{key}: {problem['ctx']['error']}".removeprefix(": ").strip()
    if problem["type"] in ERROR_MESSAGES:
        return f"{key} {ERROR_MESSAGES[problem['type']]}"
    wanted = problem["msg"].removeprefix("Input should").partition(",")[0]
    may_be_secret = key.startswith(("notify", "server"))
    return f"{key} must{wanted}." if may_be_secret else f"{key} must{wanted}, not {problem['input']!r}."
