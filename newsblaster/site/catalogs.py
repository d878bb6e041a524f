"""Reads the gettext catalogs, `translations/<language>.po` in the template folders."""

import gettext
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po

from newsblaster.config import Config
from newsblaster.errors import InputError
from newsblaster.site.template_folders import template_folders

FOLDER = "translations"
CATEGORY_CONTEXT = "category"  # of the names and descriptions of tasks and categories
PLACEHOLDER = re.compile(r"%(?:\(\w+\)s|%)?")  # or a stray percent sign


@dataclass
class MergedCatalog:
    """Each translated message's forms, and the C expression that picks the form for a count `n`."""

    messages: dict[str, tuple[str, ...]] = field(default_factory=dict)
    plural_rule: str = "n != 1"

    def find(self, message: str, context: str | None = None) -> str:
        return self.messages.get(_key(message, context), (message,))[0]

    def find_plural(self, one: str, many: str, count: int) -> str:
        if forms := self.messages.get(one):
            return forms[min(self._choose_form(count), len(forms) - 1)]
        return one if count == 1 else many

    def to_script(self) -> str:
        """Returns the catalog as JavaScript, of which gettext's plural expressions are a subset."""
        messages = json.dumps(self.messages, ensure_ascii=False)
        return f"const CATALOG = {{ messages: {messages}, plural: (n) => Math.trunc({self.plural_rule}) }};\n"

    @cached_property
    def _choose_form(self) -> Callable[[int], int]:
        return gettext.c2py(self.plural_rule)


def find_catalogs(config: Config) -> list[Path]:
    """Returns the catalogs of the site's language. Later ones win: the user's, and "pt-BR" over "pt"."""
    subtags = config.site.language.split("-")
    names = ["-".join(subtags[:length]) for length in range(1, len(subtags) + 1)]
    files = (folder / FOLDER / f"{name}.po" for folder in template_folders(config)[::-1] for name in names)
    return [file for file in files if file.is_file()]


def read_catalogs(files: Iterable[Path], language: str) -> MergedCatalog:
    merged = MergedCatalog()
    for file in files:
        catalog = read_catalog(file, language)
        merged.plural_rule = catalog.plural_expr
        for message in catalog:
            originals, forms = to_forms(message.id), to_forms(message.string)
            if message.id and all(forms) and not message.fuzzy:
                _check_placeholders(file, message)
                merged.messages[_key(originals[0], message.context)] = forms
    return merged


def read_catalog(file: Path, language: str) -> Catalog:
    try:
        with file.open(encoding="utf-8-sig") as lines:
            catalog = read_po(lines, Locale.parse(language, sep="-"), abort_invalid=True)
        gettext.c2py(catalog.plural_expr)  # refuses anything but arithmetic on `n`
    except (OSError, ValueError, PoFileError, UnknownLocaleError) as error:
        raise InputError(f"{file}: this is not a gettext catalog in UTF-8: {error}") from error
    return catalog


def to_forms(text: str | Iterable[str] | None) -> tuple[str, ...]:
    return (text or "",) if text is None or isinstance(text, str) else tuple(text)


def _check_placeholders(file: Path, message: Message) -> None:
    originals = to_forms(message.id)
    allowed = {"%%", *PLACEHOLDER.findall(" ".join(originals))}
    unknown = set(PLACEHOLDER.findall(" ".join(to_forms(message.string)))) - allowed
    if unknown and message.context != CATEGORY_CONTEXT:
        raise InputError(
            f'{file}, line {message.lineno}: the translation of "{originals[0]}" has {min(unknown)}, which '
            "the original has not. Write a percent sign as %%."
        )


def _key(message: str, context: str | None) -> str:
    return f"{context}\x04{message}" if context else message
