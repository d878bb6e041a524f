import json
import re
from datetime import UTC, datetime

import pytest
from babel import localedata
from babel.messages.extract import extract_from_file

from newsblaster.errors import InputError
from newsblaster.site import messages
from newsblaster.site.catalogs import PLACEHOLDER, read_catalog, to_forms
from newsblaster.site.translations import Translator, get_translator
from newsblaster.stages.versions import build_version
from newsblaster.store import articles, editions, story_versions
from tests.newsblaster.site.reader import page, text

REPORTS = {
    "ru": ("Наводнение разрушило дамбу", "Река разрушила дамбу в понедельник, и вода затопила весь город."),
    "de": ("Deich bricht nach Regen", "Der Fluss hat am Montag den Deich zerstört und die Stadt überflutet."),
    "ar": (
        "انهيار السد بعد الأمطار",
        "انهار السد يوم الاثنين بعد الأمطار الغزيرة وغمرت المياه المدينة.",
    ),
}
RUSSIAN_CATALOG = """
msgid "%(num)s story"
msgid_plural "%(num)s stories"
msgstr[0] "%(num)s сюжет"
msgstr[1] "%(num)s сюжета"
msgstr[2] "%(num)s сюжетов"
"""


@pytest.fixture(scope="module")
def extracted():
    return messages.extract_messages()


def use_language(room, language, catalog=None):
    folder = room.config.path.parent / "mine" / "translations"
    folder.mkdir(parents=True, exist_ok=True)
    if catalog is not None:
        (folder / f"{language}.po").write_text(catalog, "utf-8")
    room.configure(f'[site]\nlanguage = "{language}"\ntemplates = "mine"')


def summarize(room, story):
    found = articles.get_by_story(room.archive, story)
    earlier = story_versions.get_earlier_sentences(room.archive, story, room.today)
    version = build_version(story, room.today, found, earlier, room.config.site.language)
    editions.reopen(room.archive, room.today, room.now)
    story_versions.save_summary(room.archive, room.today, version)
    return version


def report(room, story, code, outlet):
    title, words = REPORTS[code]
    return room.report(story, title, outlet, text=words, language="en")  # the declared language is wrong


def test_the_built_in_catalogs_have_every_message_with_its_placeholders(extracted):
    """`python -m newsblaster.site.messages` adds the missing ones, ready to be translated."""
    assert [file.stem for file in messages.BUILT_IN_CATALOGS] == ["de", "es", "fr"]
    faults = []
    for file in messages.BUILT_IN_CATALOGS:
        catalog = read_catalog(file, file.stem)
        for message in filter(lambda message: message.id, extracted):
            found = catalog.get(message.id, message.context)
            expected = set(PLACEHOLDER.findall(to_forms(message.id)[-1]))
            for form in to_forms(found.string if found and not found.fuzzy else None):
                if not form or set(PLACEHOLDER.findall(form)) != expected or re.search('["<>&]', form):
                    faults.append((file.name, message.id, form))
    assert not faults


def test_no_message_of_a_script_escapes_extraction():
    """Babel skips a call within another's arguments, and what follows a regular expression after `??`."""
    calls, found = {}, {}
    for script in messages.BUILT_IN_TEMPLATES.rglob("*.js"):
        calls[script] = len(re.findall(r"(?<!function )\b(?:_|[np]gettext)\(", script.read_text("utf-8")))
        found[script] = len(extract_from_file("javascript", script, options=messages.OPTIONS["**"]))
    assert any(calls.values())
    assert found == calls


def test_english_dates_and_numbers():
    english = Translator()
    assert english.day("2024-03-01") == "Friday, March 1, 2024"
    assert english.month("2024-03") == "March 2024"
    assert english.moment(datetime(2024, 3, 1, 5, tzinfo=UTC)) == "Mar 1, 2024, 05:00 UTC"
    assert english.ngettext("%(num)s story", "%(num)s stories", 1200) == "1,200 stories"


def test_dates_can_be_formatted_in_any_language():
    for code in sorted(code for code in localedata.locale_identifiers() if len(code) == 2):
        translator = Translator(code)
        assert translator.day("2024-03-01") != translator.month("2024-03"), code
        assert translator.moment(datetime(2024, 3, 1, 5, tzinfo=UTC)).endswith("UTC"), code


def test_a_german_site_takes_its_stories_from_german_reports(room):
    use_language(room, "de-AT")
    story = report(room, None, "ru", "Vesti")
    for code, outlet in ("ru", "Gazeta"), ("ar", "Akhbar"), ("de", "<b>Bote</b>"):
        report(room, story, code, outlet)
    summarize(room, story)
    room.predict(story, "section", "world")
    room.night()

    front, shown = page(room.output, "index.html"), page(room.output, f"story/{story}.html")
    assert (front.get("lang"), front.get("dir"), front.body.get("lang")) == ("de-AT", "ltr", None)
    assert text(room.output, "index.html", "//p[@class='dateline']") == "Freitag, 1. März 2024"
    assert text(room.output, "index.html", "//p[@class='kicker']") == "Welt"
    assert "Schlagzeile: <b>Bote</b>" in text(room.output, "index.html")
    assert front.xpath("//article/@data-language") == ["de"]
    assert shown.xpath("//h1[@lang='de']/text()") == [REPORTS["de"][0]]
    assert shown.xpath("//*[@class='summary']/p/@lang") == ["de"]
    assert [summary.text_content() for summary in shown.xpath("//details[@data-language]/summary")] == [
        "Russisch, 2 Berichte",
        "Arabisch, 1 Bericht",
    ]
    assert shown.xpath("//details[@data-language]//*[@lang='ar']/@dir") == ["rtl"]
    assert page(room.output, "outlets.html").xpath("//*[@id='languages']//@value") == ["ar", "de", "ru"]
    assert page(room.output, "editions/index.html").xpath("//main//b/@lang") == ["de"]
    assert json.loads((room.output / "edition.json").read_text())["stories"][0]["language"] == "de"
    assert "Schlagzeile" in (room.output / "feed.xml").read_text("utf-8")

    report(room, story, "ar", "Nahar")
    assert summarize(room, story).whats_new == []


def test_a_language_with_no_catalog_has_english_messages_until_one_is_added(room):
    use_language(room, "ar")
    room.story()
    room.night()
    front = page(room.output, "index.html")
    assert (front.get("lang"), front.get("dir"), front.body.get("lang")) == ("ar", "rtl", "en")
    assert "مارس" in text(room.output, "index.html", "//p[@class='dateline']//time[@lang='ar']")
    assert "All editions" in text(room.output, "index.html")

    use_language(room, "ar", 'msgid "All editions"\nmsgstr "كل الأعداد"')
    room.publish()
    assert "كل الأعداد" in text(room.output, "index.html")


def test_a_users_catalog_has_its_languages_plurals(room):
    use_language(room, "ru", RUSSIAN_CATALOG)
    counts = [
        get_translator(room.config).ngettext("%(num)s story", "%(num)s stories", n) for n in (21, 3, 1005)
    ]
    assert counts == ["21 сюжет", "3 сюжета", "1\N{NO-BREAK SPACE}005 сюжетов"]


def test_a_users_catalog_is_laid_over_the_built_in_one_and_survives_an_update(room, extracted):
    own = 'msgid "Photos"\nmsgstr "Bilder"\n\nmsgctxt "category"\nmsgid "Cats"\nmsgstr "Katzen"\n'
    use_language(room, "de", own)
    assert messages.update_catalog(room.config.templates / "translations/de.po", extracted)
    german = get_translator(room.config)
    assert [german.gettext("Photos"), german.gettext("Editions")] == ["Bilder", "Ausgaben"]
    assert german.category("Cats") == "Katzen"


@pytest.mark.parametrize(
    ("catalog", "reason"),
    [
        ('msgid "Photos"\nmsgstr "%(name)s"', r"line 1: .* has %\(name\)s"),
        ('msgid "Photos"\nmsgstr "100% Foto"', "percent sign"),
        ("Photos = Foto", "not a gettext catalog"),
        ('msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=alert(n);\\n"', "not a gettext catalog"),
    ],
)
def test_a_faulty_catalog_is_named(room, catalog, reason):
    use_language(room, "it", catalog)
    with pytest.raises(InputError, match=rf"it\.po.*{reason}"):
        get_translator(room.config)
