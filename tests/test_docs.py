import re
from pathlib import Path

import pytest
import typer
from pydantic import BaseModel

from newsblaster.cli import app
from newsblaster.config import notify, schema, server, settings, tasks

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE_PATH = re.compile(r"`((?:benchmarks|crawler|newsblaster|pipeline|site_templates|tests)/[\w./-]*)`")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def commands(group, path="newsblaster"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def test_every_command_and_option_is_documented():
    text = (ROOT / "docs/reference/commands.md").read_text("utf-8")
    for name, command in commands(typer.main.get_command(app)):
        assert f"`{name}" in text
        for parameter in command.params:
            spellings = [
                option for option in parameter.opts + parameter.secondary_opts if option.startswith("--")
            ]
            assert not spellings or any(option in text for option in spellings), (name, spellings)


def test_every_config_key_is_documented():
    text = (ROOT / "docs/reference/config.md").read_text("utf-8")
    tables = [
        value
        for module in (notify, schema, server, settings, tasks)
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


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def links(page):
    """Yields the file and the anchor of each link within the repository."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_files_and_headings(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), target


@each_page
def test_cited_source_paths_exist(page):
    assert [path for path in SOURCE_PATH.findall(prose(page)) if not (ROOT / path).exists()] == []


def test_the_readme_links_to_every_page():
    readme = ROOT / "README.md"
    assert set(PAGES) - {target for target, _ in links(readme)} == {readme}
