"""Edits TOML text, and keeps its comments where they are. Keys are matched as ids, as the config does."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.items import AoT, InlineTable, Table

from newsblaster.identifiers import to_id

BLOCK_START = re.compile(r"(?m)^(?=[ \t]*\[\[)")
DROP_MARKER = "\0"  # marks a line to drop, as no TOML file can hold it


def append_entries(text: str, array: str, entries: Sequence[Mapping[str, Any]]) -> str:
    """Adds to an array of tables. Blocks go at the end of the file, where they split no comment off."""
    head, *blocks = _split(text)
    document = tomlkit.parse(head)
    if (key := _as_typed(document, array)) not in document:
        return _append_blocks(text, {_as_typed(tomllib.loads(text), array): entries})
    inline: Any = document[key]
    inline.extend(map(_inline_table, entries))
    return tomlkit.dumps(document) + "".join(blocks)


def remove_entries(text: str, array: str, positions: Collection[int]) -> str:
    def remove(entries: Any, index: int) -> None:
        if isinstance(entries, AoT):  # deleting the block would also delete the comments below it
            for key in list(block := entries[index]):
                del block[key]
            block.trivia.comment = DROP_MARKER
        else:
            del entries[index]

    return re.sub(rf"(?m)^.*{DROP_MARKER}.*\n*", "", _edit_entries(text, array, positions, remove))


def update_entries(text: str, array: str, positions: Collection[int], key: str, value: object | None) -> str:
    """Sets a key in some of an array's tables. A value of None deletes it."""

    def update(entries: Any, index: int) -> None:
        if value is None:
            entries[index].pop(_as_typed(entries[index], key), None)
        else:
            _set(entries[index], _as_typed(entries[index], key), value)

    return _edit_entries(text, array, positions, update)


def add_inline_table(text: str, parents: Sequence[str], key: str, values: Mapping[str, Any]) -> str:
    """Adds `key = { ... }` to the table at a path of keys, which need not exist."""
    parts = list(_split(text))
    index = max(range(len(parts)), key=lambda index: len(_descend(tomllib.loads(parts[index]), parents)[0]))
    found, table = _descend(document := tomlkit.parse(parts[index]), parents)
    missing = parents[len(found) :]
    is_block = bool(missing) and not isinstance(table, InlineTable)
    value: Any = _inline_table(values)
    for parent in reversed([*found, *missing] if is_block else missing):
        key, value = parent, (dict if is_block else _inline_table)({key: value})
    if is_block:
        return _append_blocks(text, {key: value})
    _set(table, key, value)
    parts[index] = tomlkit.dumps(document)
    return "".join(parts)


def _split(text: str) -> Iterator[str]:
    """Cuts the text before each [[block]], since tomlkit would move an array's scattered blocks together."""
    part = ""
    for piece in BLOCK_START.split(_end_line(text)):
        part += piece
        with suppress(tomllib.TOMLDecodeError):  # the cut was within a string
            tomllib.loads(part)
            yield part
            part = ""


def _edit_entries(text: str, array: str, positions: Collection[int], edit: Callable[[Any, int], None]) -> str:
    parts, first = list(_split(text)), 0
    for number, part in enumerate(parts):
        plain = tomllib.loads(part)
        size = len(plain.get(key := _as_typed(plain, array), ()))
        if indexes := [index for index in range(size) if first + index in positions]:
            document = tomlkit.parse(part)
            for index in reversed(indexes):
                edit(document[key], index)
            parts[number] = tomlkit.dumps(document)
        first += size
    return "".join(parts)


def _descend(table: Any, keys: Sequence[str]) -> tuple[list[str], Any]:
    """Follows a path of keys as far as it exists, and returns those keys as typed, and the last table."""
    found = []
    for key in keys:
        if (typed := _as_typed(table, key)) not in table:
            break
        found.append(typed)
        table = table[typed]
    return found, table


def _as_typed(table: Iterable[str], key: str) -> str:
    return next((typed for typed in table if to_id(typed) == key), key)


def _set(table: Any, key: str, value: object) -> None:
    """Puts a new key above a block's closing comments, which belong to whatever follows."""
    body, closing = table.value.body if isinstance(table, Table) else [], []
    while body and body[-1][0] is None:
        closing.append(body.pop())
    table[key] = value
    body.extend(reversed(closing))


def _inline_table(values: Mapping[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(values)
    return table


def _append_blocks(text: str, tables: Mapping[str, Any]) -> str:
    return f"{_end_line(text)}\n{tomlkit.dumps(tables)}"


def _end_line(text: str) -> str:
    return text.removesuffix("\n") + "\n"
