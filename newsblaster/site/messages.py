"""Brings catalogs up to date with the messages in the code: `python -m newsblaster.site.messages [FILE.po…]`.

With no file, it updates the built-in catalogs. A file that does not exist is started.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

from newsblaster.site.catalogs import CATEGORY_CONTEXT, FOLDER, read_catalog, to_forms
from newsblaster.site.template_folders import BUILT_IN_TEMPLATES
from newsblaster.site.translations import to_category_message
from pipeline.classify.taxonomy import DEFAULT_TASKS

BUILT_IN_CATALOGS = sorted((BUILT_IN_TEMPLATES / FOLDER).resolve().glob("*.po"))
SOURCE_FOLDERS = (
    BUILT_IN_TEMPLATES,
    *(Path(__file__).parent.with_name(name) for name in ("site", "server", "notify")),
)
JINJA = "jinja2.ext:babel_extract"
EXTRACTORS = ("**.py", "python"), ("**.js", "javascript"), ("**.html", JINJA), ("**.xml", JINJA)
OPTIONS = {
    "**": {"silent": "false", "trimmed": "true", "newstyle_gettext": "true", "parse_template_string": "true"}
}


def extract_messages() -> Catalog:
    messages = Catalog()
    for folder in SOURCE_FOLDERS:
        for name, _, message, _, context in extract_from_dir(folder, EXTRACTORS, OPTIONS):
            messages.add(message, locations=[(name, 0)], context=context)
    for task in DEFAULT_TASKS:
        names = [category.name for category in task.categories if category.id != task.home]
        for words in task.name, *names, *(category.description for category in task.categories):
            messages.add(to_category_message(words), context=CATEGORY_CONTEXT)
    return messages


def update_catalog(file: Path, messages: Catalog) -> list[Message]:
    """Adds the new messages to a catalog, and returns those that lack a translation.

    Only a built-in catalog loses unused messages, since a user's may serve their templates and categories.
    """
    language = Locale.parse(file.stem, sep="-")
    catalog = read_catalog(file, file.stem) if file.exists() else Catalog(language, fuzzy=False)
    catalog.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    if file.resolve() not in BUILT_IN_CATALOGS:
        for message in catalog.obsolete.values():
            catalog[message.id] = message
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("wb") as output:
        write_po(output, catalog, width=110, ignore_obsolete=True, include_lineno=False)
    return [message for message in catalog if message.id and not all(to_forms(message.string))]


def main(files: Iterable[Path]) -> None:
    messages = extract_messages()
    for file in files:
        missing = update_catalog(file, messages)
        print(f"{file}: {len(missing)} to translate", *(f"  {message.id}" for message in missing), sep="\n")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or BUILT_IN_CATALOGS)
