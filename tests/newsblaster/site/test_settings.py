"""How the config changes the site."""

from io import BytesIO

import feedparser
import pytest

from newsblaster.errors import InputError
from newsblaster.site import paths
from newsblaster.store.vectors import StoredVectorCache
from pipeline.encoders import Encoders
from tests.newsblaster.site.reader import contents, faults, page, text, tiles


def override(room, name, content):
    file = room.config.path.parent / "mine" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content)
    room.configure('[site]\ntemplates = "mine"')


def test_a_site_is_private_until_the_config_says_otherwise(room):
    story = paths.story(room.story())
    room.night()
    assert set(page(room.output, story).xpath("//meta[@name='robots']/@content | //form/@action")) == {
        "noindex",
        "../suggest",
    }
    room.configure(
        '[site]\nindexable = true\nurl = "https://a.test/news"\nfeedback_url = "https://b.test/x/"'
    )
    room.publish()
    tree = page(room.output, story)
    assert set(tree.xpath("//meta[@name='robots']/@content | //form/@action")) == {"https://b.test/x/suggest"}
    assert dict(tree.forms[0].form_values()) == {"item": "1", "task": "section", "page": story}
    assert "form-action 'self' https://b.test" in tree.xpath("string(//meta[@http-equiv]/@content)")
    assert not (room.output / paths.NO_SERVER).read_bytes()
    [entry] = feedparser.parse(BytesIO((room.output / paths.feed("world")).read_bytes())).entries
    assert entry.link == f"https://a.test/news/{story}"


def test_a_users_own_tasks_get_pages_and_lose_them_again(room):
    room.configure(
        '[tasks.sport]\nunder = "section.sports"\ncategories = { "Fútbol" = "Goals", Tennis = "Aces" }'
    )
    photo = room.photo(sport="fútbol")
    room.story(section="sports", shows=[photo])
    room.night()
    assert tiles(room.output, paths.grid("sport/fútbol")) == [photo]
    assert (
        text(room.output, paths.grid("section/sports"), "//nav[@aria-label='Sport']")
        == "All 1 Fútbol 1 Tennis 0"
    )
    assert not faults(room.output)

    room.configure("[tasks.section.categories]\nsports = false")
    room.publish()
    assert not [path for path in contents(room.output) if "sport" in path]
    assert not faults(room.output)


def test_templates_and_styles_can_be_overridden(room):
    story = room.story()
    room.night()
    override(
        room, "story.html", '{% extends "base.html" %}{% block main %}Mine: {{ story.title }}{% endblock %}'
    )
    override(room, "styles/0-mine.css", "\ufeff:root { --accent: teal }")  # as Windows saves it
    room.publish()
    assert text(room.output, paths.story(story)) == "Mine: Levee breaks"
    assert (room.output / "assets/site.css").read_text().endswith("\n:root { --accent: teal }")


def test_a_users_template_may_show_anything_in_a_cached_fragment(room):
    stories = [room.story(title=title) for title in ("First", "Second")]
    override(room, "story.html", '{% call cached("title") %}{{ story.title }}{% endcall %}')
    room.night()
    assert [(room.output / paths.story(story)).read_text() for story in stories] == ["First", "Second"]


@pytest.mark.parametrize(
    "mistake", ["{% if %}", "{{ nonesuch }}", "{{ story.title + 1 }}", "{% include 'no' %}"]
)
def test_a_broken_template_is_named_and_the_site_stays(room, mistake):
    room.story()
    room.night()
    before = contents(room.output)
    override(room, "story.html", f"\n{mistake}")
    with pytest.raises(InputError, match=r"mine.story\.html, line 2"):
        room.publish()
    assert contents(room.output) == before


def test_a_copied_file_may_lack_macros_and_parameters_that_the_built_in_pages_use(room):
    story = paths.story(room.story())
    override(
        room, "parts/text.html", '{% macro cited(quote) %}<p class="mine">{{ quote.text }}</p>{% endmacro %}'
    )
    room.night()
    for path in paths.FRONT, story:
        assert text(room.output, path, "//p[@class='mine']")
        assert page(room.output, path).xpath("//time")  # from the built-in `when`


def test_the_templates_may_not_be_in_the_folder_that_holds_the_site(room):
    room.story()
    room.configure('[site]\ntemplates = "."')
    with pytest.raises(InputError, match="holds the site itself"):
        room.night()


def test_with_no_image_model_similar_photos_are_found_by_caption(room):
    room.configure('[models]\nimage = "none"')
    captions = ["Firefighters battle a forest fire.", "Crews fight a wildfire.", "A pianist takes a bow."]
    Encoders(image=None, cache=StoredVectorCache(room.archive)).texts(captions)
    first, *_ = shown = [room.photo() for _ in captions]
    for photo, caption in zip(shown, captions, strict=True):
        room.story(shows=[photo], caption=caption)
    room.night()
    assert page(room.output, paths.photo(first)).xpath("//article/section//img/@alt") == [captions[1]]
