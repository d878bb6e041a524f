"""Separates a writer's own words from those that are quoted."""

import re

_QUOTATION = re.compile(
    r"""“[^“”"\n]*["”] | "[^"“”\n]*["”] | „[^„“”\n]*[“”"] | «[^«»\n]*» | »[^«»\n]*« | ”[^“”\n]*”
    | 「[^「」\n]*」 | (?<!\w)['‘](?!\d\ds).{0,500}?['’](?!\w)""",
    re.VERBOSE,
)
_UNPAIRED_QUOTE = re.compile(r"""["“”„«»「」]|(?<![\w.])['‘](?!\d)|[.,!?]['’](?!s\b)""")


def remove_quotations(text: str) -> str:
    return _QUOTATION.sub("", text)


def has_quotation_mark(text: str) -> bool:
    return bool(_UNPAIRED_QUOTE.search(text))
