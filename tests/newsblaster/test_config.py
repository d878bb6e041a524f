import re
from datetime import time

import pytest

from newsblaster.config import load_config
from newsblaster.config.loading import default_config
from newsblaster.errors import InputError

SOURCE = '[[sources]]\nname = "Gazette"\nurl = "https://gazette.example/feed"\n'


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, encoding="utf-8"):
        (tmp_path / "config.toml").write_text(text, encoding)
        return load_config(tmp_path / "config.toml")

    return write_and_load


def test_only_sources_are_required(load, tmp_path):
    config = load(SOURCE)
    assert (config.crawl.delay, config.schedule.poll_minutes, config.site.indexable) == (1, 60, False)
    assert (config.data, config.output) == (tmp_path / "data", tmp_path / "output")
    assert list(config.tasks) == ["section", "genre", "setting", "event", "disaster", "politics"]


def test_the_commented_lines_of_the_default_config_show_the_defaults(load):
    uncommented = re.sub(r"^# (?!health)(\w+ = )", r"\1", default_config(), flags=re.MULTILINE)
    assert uncommented != default_config()
    assert load(uncommented).model_dump() == load(default_config()).model_dump()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_config_saved_on_windows(load, encoding):
    assert load(SOURCE.replace("Gazette", "Café").replace("\n", "\r\n"), encoding).sources[0].name == "Café"


def test_keys_and_sections_may_be_spelled_freely(load):
    config = load(f'[Crawl]\nMax-Articles-Per-Source = "7"\n{SOURCE}Section = "U.S."')
    assert config.crawl.max_articles_per_source == 7
    assert config.section_of(config.sources[0]) == "us"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ('"5:30 pm"', time(17, 30)),
        ('"12am"', time(0)),
        ('"06.15"', time(6, 15)),
        ("7", time(7)),
        ("04:05:00", time(4, 5)),
    ],
)
def test_times_of_day(load, typed, meant):
    assert load(f"[schedule]\npublish_at = {typed}\n{SOURCE}").schedule.publish_at == (meant,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no sources. Add some with `newsblaster sources add URL`"),
        ("sources = []", "has no sources."),
        ('[sources]\nname = "A"', "sources must be one or more blocks"),
        (
            f"[crawl]\ndelai = 2\n{SOURCE}",
            'crawl: "delai" is not a key here. Did you mean "delay"? Allowed: delay,',
        ),
        (f"[craw]\n{SOURCE}", 'Did you mean "crawl"?'),
        (f"[crawl]\ndelay = -1\n{SOURCE}", "crawl.delay must be greater than or equal to 0, not -1."),
        (f'[crawl]\ndelay = "slow"\n{SOURCE}', "crawl.delay must be a valid number, not 'slow'."),
        (f'{SOURCE}[[sources]]\nname = "B"', "sources[2].url is missing."),
        (SOURCE.replace("https://", ""), 'Did you mean "https://gazette.example/feed"?'),
        (SOURCE.replace("https", "file"), "not an address that starts with http"),
        (SOURCE * 2, "share one url"),
        (f'{SOURCE}section = "sport"', '"sport" is not a section. Did you mean "sports"?'),
        (f'[schedule]\ntimezone = "Europe/Pariss"\n{SOURCE}', 'Did you mean "Europe/Paris"?'),
        (f'[schedule]\npublish_at = "25:00"\n{SOURCE}', '"25:00" is not a time of day'),
        ("[site]\ndays = 3\n[site]\n", "A [table] may stand only once"),
        ("[site]\ndays = 3\ndays = 4\n", "already set in its table"),
        ('[site]\ntemplates = "C:\\Users"\n', "backslashes in single quotes"),
        ("[site]\r\nindexable = True\r\n", "true or false, in lower case"),
        ("[site]\ndays =\xa03\n", "no-break space"),
        ("```toml\n[site]\n", "which is Markdown"),
        ("[archive]\nmax_gigabytes = 1,5\n", "A number has no commas"),
        ("[archive]\nmax_gigabytes = 20 GB\n", "A number has no unit"),
        ('[schedule]\npublish_at = "05:00", "17:00"\n', "A list has brackets"),
        ("[site]\ntitle = “News”", "Text goes in straight quotes"),
        (f"{SOURCE}days = 3", '"days" is not a key here, but under [site].'),
        (f"[site]\nkeep_days = 3\n{SOURCE}", "but under [archive]."),
        (f"[archive]\nkeep_days = true\n{SOURCE}", "archive.keep_days: this takes a number, not true."),
        (f"[archive]\nmax_gigabytes = true\n{SOURCE}", "this takes a number, not true."),
        (f"[archive]\nkeep_days = 1.000\n{SOURCE}", "a whole number, without a point"),
        (f'[follow]\nwords = "heat pump, tariffs"\n{SOURCE}', "may be one subject or several"),
        (f'[notify]\nurls = "json://a.test, json://b.test"\n{SOURCE}', "give each URL quotes of its own"),
        ("name = Gazette", "is not valid TOML: Invalid value (at line 1"),
        (f'[tasks.pets.categories]\ncat = "Cats."\n{SOURCE}', "a task needs at least two categories"),
        (
            f"[tasks.event.categories]\ncrimes = false\n{SOURCE}",
            'no "crimes" to remove. Did you mean "crime"?',
        ),
        (f'[tasks.politics]\nunder = "event.sport"\n{SOURCE}', '"sport" is not in event'),
        (f'[tasks.event]\nunder = "politics.other"\n{SOURCE}', "which is a circle"),
    ],
)
def test_a_wrong_config_is_explained(load, text, message):
    with pytest.raises(InputError, match=rf"config\.toml.*{re.escape(message)}"):
        load(text)


def test_a_list_of_one_needs_no_brackets(load):
    follow = '[follow]\nwords = "heat pump"\nplaces = ["Paris, Texas"]\n'
    config = load(f'{follow}[server]\nhost_names = "nas"\n{SOURCE}')
    assert (config.follow.words, config.follow.places) == (("heat pump",), ("Paris, Texas",))
    assert config.server.host_names == ("nas",)


def test_a_sentence_adds_a_section(load):
    added = (
        load(f'[tasks.section.categories]\nHealth = "Medicine."\n{SOURCE}').tasks["section"].categories[-1]
    )
    assert (added.id, added.name, added.description) == ("health", "Health", "Medicine.")


def test_subcategories_follow_their_parent(load):
    changes = '[tasks.event.categories]\ncalamity = { formerly = "disaster" }\npolitics = false\n'
    tasks = load(changes + SOURCE).tasks
    assert tasks["event"].labels == ("struggle", "calamity", "crime", "other")
    assert tasks["disaster"].parent == ("event", "calamity")
    assert "politics" not in tasks


def test_a_model_is_a_folder_where_one_exists(load, tmp_path):
    (tmp_path / "models/minilm").mkdir(parents=True)
    config = load(f'[models]\ntext = "models/minilm"\nimage = "None"\n{SOURCE}')
    assert (config.text_model, config.image_model) == (tmp_path / "models/minilm", None)
