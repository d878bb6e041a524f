import pytest

from newsblaster.config import load_config
from newsblaster.config.editing import change_sources, make_source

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
    change_sources(load_config(path), remove=[f"https://{name.lower()}.test/" for name in gone])
    change_sources(load_config(path), add=[make_source("d.test", "D", "")])
    config = load_config(path)
    assert [source.name for source in config.sources] == [name for name in "ABCD" if name not in gone]
    assert config.crawl.delay == 2
    assert all(comment in path.read_text() for comment in ("# Mine", "# Sport", "# Be gentle", "# The end"))
