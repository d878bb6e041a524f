import re
from pathlib import Path

import pytest
import typer
from pydantic import BaseModel

from newsblaster.cli import app
from newsblaster.config import schema, settings, tasks

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(group, path="newsblaster"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def test_every_command_and_option_is_documented():
    text = (ROOT / "docs/commands.md").read_text("utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert f"`{name}" in text
        for parameter in command.params:
            spellings = [
                option for option in parameter.opts + parameter.secondary_opts if option.startswith("--")
            ]
            assert not spellings or any(option in text for option in spellings), (name, spellings)


def test_every_config_key_is_documented():
    text = (ROOT / "docs/config.md").read_text("utf-8")
    tables = [
        value
        for module in (schema, settings, tasks)
        for value in vars(module).values()
        if isinstance(value, type)
    ]
    keys = {
        field.alias or key
        for table in tables
        if issubclass(table, BaseModel)
        for key, field in table.model_fields.items()
    }
    assert {key for key in keys if not re.search(rf"[`\[]{key}\b|^{key} =", text, re.MULTILINE)} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
