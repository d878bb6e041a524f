from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsblaster.config import load_config
from newsblaster.config.category_edits import add_category, make_category
from newsblaster.config.editing import ConfigDraft, edit_config
from newsblaster.config.source_edits import add_sources, make_source, remove_sources, set_name, set_paused
from newsblaster.errors import InputError

BLOCKS = """# Mine
[[sources]]  # a
name = "A"
url = "https://a.test/"

# Sport
[[sources]]
name = "B"
url = "https://b.test/"

# Be gentle
[crawl]
delay = 2

[[sources]]
name = "C"
url = "https://c.test/"
# The end"""
INLINE = """sources = [  # Mine
  { name = "A", url = "https://a.test/" },
  # Sport
  { name = "B", url = "https://b.test/" },
  { name = "C", url = "https://c.test/" },
]
# Be gentle
crawl.delay = 2
# The end"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("text", [BLOCKS, INLINE], ids=["blocks", "inline"])
@pytest.mark.parametrize("gone", ["A", "B", "C", "AB", ""])
def test_edits_keep_the_comments_between_sources(tmp_path, text, gone, newline):
    (path := tmp_path / "config.toml").write_text(text, newline=newline)
    with edit_config(path) as draft:
        remove_sources(draft, [f"https://{name.lower()}.test/" for name in gone])
    with edit_config(path) as draft:
        add_sources(draft, [make_source("d.test", "D", "")])
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(newline.encode())
    config = load_config(path)
    assert [source.name for source in config.sources] == [name for name in "ABCD" if name not in gone]
    assert config.crawl.delay == 2
    assert all(comment in path.read_text() for comment in ("# Mine", "# Sport", "# Be gentle", "# The end"))


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "config.toml").write_text(BLOCKS)
    return path


@pytest.mark.parametrize("text", [BLOCKS, INLINE], ids=["blocks", "inline"])
def test_pausing_and_resuming_leave_the_comments_in_place(path, text):
    path.write_text(text)
    urls = ["https://a.test/", "https://c.test/"]
    set_paused(draft := ConfigDraft(path), urls, True)
    assert [source.name for source in draft.config.active_sources] == ["B"]
    if text == BLOCKS:
        assert 'a.test/"\npaused = true\n\n# Sport\n[[sources]]' in draft.text
        assert "# Be gentle\n[crawl]" in draft.text
    set_paused(draft, urls, False)
    assert "".join(draft.text.split()) == "".join(text.split())


@pytest.mark.parametrize(
    "tasks",
    [
        "",
        "[tasks]",
        "tasks = {}",
        'tasks.section.name = "Desk"',
        'tasks.section.categories.food = "Cooking"',
        'tasks = { section = { categories = { food = "Cooking" } } }',
        '[tasks]\nsection = { name = "Desk" }',
        '[tasks.event]\nname = "What"',
        '[Tasks.Section.Categories]\nFood = "Cooking"  # Mine\nsports = false',
        '[tasks.section]\ncategories.food = "Cooking"\nname = "Desk"\ncategories.cars = "Cars"',
        '[tasks.section.categories.food]\ndescription = "Cooking"',
        '[tasks.section.categories]\nfood = "Cooking"\n[site]\n[tasks.event]\n[models]\n[tasks.section]',
    ],
)
def test_a_category_joins_the_others_however_they_are_written(path, tasks):
    path.write_text(f"{BLOCKS}\n{tasks}" if tasks.startswith("[") else f"{tasks}\n{BLOCKS}")
    before, category = load_config(path), make_category("Climate & Energy", "Warming.")
    for _ in range(2):
        with edit_config(path) as draft:
            add_category(draft, "section", category)
    after = load_config(path)
    assert set(after.tasks["section"].categories) == {*before.tasks["section"].categories, category}
    assert (after.sources, after.tasks["event"]) == (before.sources, before.tasks["event"])
    assert BLOCKS in path.read_text()
    assert path.read_text().count("#") == (tasks + BLOCKS).count("#")
    with pytest.raises(InputError, match="already"):
        add_category(draft, "section", make_category("world", "Another meaning."))


def test_typed_text_stays_text(path):
    @settings(max_examples=40, derandomize=True, database=None, deadline=None)
    @given(st.text(st.sampled_from("\"'\\\n\r\0\x1b\x7f#[]{}=.$ é東\ud800"), max_size=15))
    def check(typed):
        draft, category = ConfigDraft(path), make_category(f"x{typed}", f"y{typed}")
        add_sources(draft, [make_source("d.test", category.name, "")])
        set_name(draft, ["https://a.test/"], category.name)
        add_category(draft, "event", category)
        assert [source.name for source in draft.config.sources] == [category.name, "B", "C", category.name]
        assert draft.config.tasks["event"].categories[-1] == category

    check()


def test_concurrent_edits_lose_nothing_and_a_private_file_stays_private(path):
    def add(number):
        with edit_config(path) as draft:
            add_sources(draft, [make_source(f"{number % 6}.test", "", "")])

    path.chmod(0o600)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(8)))
    assert len(load_config(path).sources) == 3 + 6
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_save_by_a_text_editor_is_not_overwritten(path):
    def edit_in_both():
        with edit_config(path) as draft:
            set_paused(draft, ["https://a.test/"], True)
            path.write_text(INLINE)

    with pytest.raises(InputError, match="Another program"):
        edit_in_both()
    assert path.read_text() == INLINE
