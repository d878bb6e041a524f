import pytest

from newsblaster.cli.commands.init import init
from newsblaster.config import load_config
from newsblaster.config.loading import parse_config
from newsblaster.errors import InputError
from newsblaster.store import labels, rules
from newsblaster.store.categories import apply_renames
from tests.newsblaster.site.newsroom import open_newsroom

SOURCE = '[[sources]]\nname = "Gazette"\nurl = "https://gazette.example/feed"\nsection = "us"\n'


@pytest.fixture
def load(tmp_path):
    def parse(country, language="en", more=""):
        site = f'[site]\ncountry = "{country}"\nlanguage = "{language}"\n'
        return parse_config(f"{SOURCE}{site}{more}", tmp_path / "config.toml")

    return parse


@pytest.mark.parametrize(
    ("country", "language", "home"),
    [
        ("at", "en", ("at", "Austria")),
        ("AUT", "de_AT", ("at", "Österreich")),
        (" austria", "French", ("at", "Autriche")),
        ("Österreich", "Deutsch", ("at", "Österreich")),
        ("UK", "EN", ("gb", "United Kingdom")),
        ("England", "en", ("gb", "United Kingdom")),
        ("Russia", "pt-br", ("ru", "Rússia")),
        ("USA", "en-GB", ("us", "U.S.")),
        ("U.S.", "es", ("us", "Estados Unidos")),
    ],
)
def test_the_home_section_is_named_in_the_sites_language(load, country, language, home):
    config = load(country, language)
    first = config.tasks["section"].categories[0]
    assert (first.id, first.name) == home
    assert config.section_of(config.sources[0]) == ("us" if first.id == "us" else "world")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["Austira"], "site.country.*Austria"),
        ([""], "not a country"),
        (["AT", "../de"], "site.language.*not a language"),
        (["AT", ""], "not a language"),
        (["IT", "en", '[tasks.section.categories]\nit = "Computers."'], "id of the home section"),
    ],
)
def test_a_wrong_country_or_language_is_explained(load, settings, message):
    with pytest.raises(InputError, match=message):
        load(*settings)


@pytest.mark.parametrize(
    ("change", "home"),
    [
        ('national = { formerly = "us" }', "national"),
        ('it = { formerly = "us", description = "Italian news." }', "it"),
        ('it = { name = "Interni" }', "it"),
        ('computing = { formerly = "it", description = "Computers." }', "it"),
        ("us = false", "it"),
    ],
)
def test_changes_to_the_sections_hold_in_another_country(load, change, home):
    photos = '[tasks.scene]\nunder = "section.us"\ncategories = { town = "Streets.", country = "Fields." }\n'
    tasks = load("IT", more=f"{photos}[tasks.section.categories]\n{change}").tasks
    assert tasks["section"].home == tasks["section"].labels[0] == home
    assert tasks["scene"].parent == ("section", home)


def test_labels_and_rules_follow_the_country_and_come_back(tmp_path, load):
    with open_newsroom(tmp_path) as room:
        given = {
            "Floods in Texas": "us",
            "Floods in Austria": "world",
            "Floods in Peru": "world",
            "Cup": "sports",
        }
        stories = [str(room.story(title=title)) for title in given]
        for story, label in zip(stories, given.values(), strict=True):
            room.label(story, "section", label)
        rules.save(room.archive, "section", "senate", "us")
        rules.save(room.archive, "section", "unesco", "world")

        def move_to(country):
            apply_renames(room.archive, config := load(country))
            accepted = labels.get_accepted(room.archive, config.tasks)["section"]
            return [accepted[story] for story in stories], [
                *rules.get_by_task(room.archive, "section").values()
            ]

        assert move_to("AT") == (["world", "at", "world", "sports"], ["world", "world"])
        assert move_to("PE") == (["world", "world", "pe", "sports"], ["world", "world"])
        assert move_to("US") == ([*given.values()], ["us", "world"])


def test_init_sets_the_country_and_language_or_writes_nothing(tmp_path):
    path = tmp_path / "config.toml"
    with pytest.raises(InputError, match="--country"):
        init("Atlantis", None, config_file=path)
    init("Austria", "German", config_file=path)
    site = load_config(path).site
    assert (site.country, site.language) == ("AT", "de")
