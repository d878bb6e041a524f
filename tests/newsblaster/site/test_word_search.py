"""Search by words, through the Python API and the server."""

import re
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import newsblaster
from newsblaster.api import records
from newsblaster.errors import InputError
from newsblaster.labelling.decisions import add_editor_labels
from newsblaster.labelling.validation import ProposedLabel
from newsblaster.server.app import create_app
from newsblaster.server.backend import Backend
from newsblaster.store import deletion, text_index, text_search
from newsblaster.store.archive import MIGRATIONS
from tests.newsblaster.site.newsroom import open_newsroom
from tests.newsblaster.site.queries import LONG_TEXT, SHOWN_CASES, add_stories


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with open_newsroom(tmp_path_factory.mktemp("search")) as room:
        add_stories(room)
        with newsblaster.open(room.config.path.parent) as news:
            yield room, news


@pytest.fixture
def news(site):
    return site[1]


def titles(results):
    return [row["title"] for row in results]


@pytest.mark.parametrize(("query", "expected"), SHOWN_CASES)
def test_a_query_finds_its_stories_and_no_others(news, query, expected):
    found = news.search_stories(query)
    assert (sorted(titles(found)), found.total) == (expected, len(expected))
    assert all(row["highlights"] for row in found)


def test_an_excerpt_shows_the_match_within_the_publishers_limit(news):
    rows = {row["title"]: row for row in news.search_articles("fauci")}
    [(start, end)] = rows["Briefing"]["highlights"]
    assert rows["Briefing"]["excerpt"][start:end] == "Fauci"
    assert "Fauci" in rows["Terse"]["excerpt"]
    assert len(rows["Terse"]["excerpt"]) <= 30 < len(rows["Briefing"]["excerpt"]) <= 200
    assert (rows["Silent"]["field"], rows["Silent"]["excerpt"]) == ("text", "")
    assert titles(news.search_articles("nunez")) == ["Briefing"]


def test_photos_are_found_by_caption_and_credit_without_a_model(news):
    [photo] = news.search_photos("heron pool")
    assert (photo["match"], photo["outlet"], photo["credit"]) == (True, "Courier", "Pool")
    assert news.search_photos("pool", limit=1).total == 2
    assert not news.search_photos("heron", outlet="Gazette")
    assert "_searcher" not in vars(news)


def test_results_are_ordered_and_counted_beyond_those_that_are_ranked(news, monkeypatch):
    assert titles(news.search_stories("fauci"))[0] == "Fauci speaks"
    oldest = titles(news.search_stories("fauci", sort="oldest"))
    assert oldest == ["Fauci speaks", "Briefing", "Terse", "Silent"]
    assert titles(news.search_stories("fauci", sort="newest")) == oldest[::-1]
    monkeypatch.setattr(text_search, "MAX_RANKED", 2)
    assert sorted(titles(news.search_stories("fauci", limit=None))) == sorted(oldest)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"outlet": "courier"}, ["Briefing"]),
        ({"section": "Sports"}, ["Terse"]),
        ({"language": "FR-ca"}, ["Silent"]),
        ({"labels": ["event=crime"]}, ["Briefing"]),
        ({"last_day": date(2024, 3, 1)}, ["Fauci speaks"]),
    ],
)
def test_searches_and_exports_take_the_same_filters(news, filters, expected):
    assert titles(news.search_stories("fauci", **filters)) == expected
    assert titles(news.articles(**filters)) == titles(news.stories(**filters)) == expected
    photos = [(row["caption"], row["outlet"]) for row in news.photos(**filters)]
    assert photos == [("A heron wades.", "Courier")] * (expected == ["Briefing"])
    assert [row["label"] for row in news.labels(**filters)] == ["sports"] * (expected == ["Terse"])


def test_rows_have_the_fields_of_their_types(news):
    for rows, row_type in (
        (news.articles(), records.ArticleRow),
        (news.photos(), records.PhotoRow),
        (news.stories(), records.StoryRow),
        (news.labels(), records.LabelRow),
        (news.search_stories("fauci"), records.TextResultRow),
        (news.search_photos("heron"), records.PhotoResultRow),
    ):
        assert next(iter(rows)).keys() == row_type.__annotations__.keys()


@pytest.mark.parametrize("wrong", [{"outlets": "x"}, {"sort": "date"}, {"language": "German"}, {"limit": -1}])
def test_a_wrong_argument_is_named(news, wrong):
    with pytest.raises(InputError, match=r"outlets|date|German|-1"):
        news.search_stories("fauci", **wrong)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"\"'*^:(){}-+ \0\ud800地ü™½", "NEAR", " OR ", "'s", "fauci"]) | st.text(max_size=3)
    )
)
def test_any_query_is_only_text(site, parts):
    found = site[1].search_articles("".join(parts)[:300], limit=None)
    assert len(found) == found.total


def test_the_servers_excerpts_never_add_up_to_the_text(site):
    client = create_app(Backend(site[0].config, print)).test_client()
    words, seen = re.findall(r"w\d+", LONG_TEXT), set()
    for word in words[::10]:
        [result] = client.get(f"/find?look-in=stories&q={word}&by-outlet=courier").json["results"]
        seen.update(re.findall(r"w\d+", result["excerpt"]))
    assert 0 < len(" ".join(seen)) <= len(LONG_TEXT) / 2
    assert client.get("/find?look-in=stories&q=w0&by-outlet=courier").json["results"][0]["excerpt"]
    assert client.get(f"/find?look-in=stories&q=fauci&start-at={10**30}").json == {"total": 4, "results": []}


def test_the_index_follows_corrections_withdrawals_and_removals(room):
    def found(words):
        return news.search_articles(words).total, news.search_photos(words).total

    db = room.archive.db
    room.story(text="Lead.\nLibel in München.", caption="Libel.", shows=[room.photo()])
    with newsblaster.open(room.config.path) as news:
        assert found("libel") == (1, 1)
        for word in "Slander", "Apology":
            db.execute("UPDATE articles SET text = ?", (word,))
            db.execute("UPDATE images SET caption = ?", (word,))
        assert (found("libel"), found("slander"), found("apology")) == ((0, 0), (0, 0), (1, 1))
        db.execute("UPDATE articles SET withdrawn = fetched, story = NULL")
        assert found("apology") == (0, 0)
    deletion.delete_articles(room.archive, [1], deletion.PRUNED)
    assert not room.archive.column("SELECT 1 FROM search_queue")
    for index in text_index.ARTICLE_INDEX, text_index.CAPTION_INDEX:
        db.execute(f"CREATE VIRTUAL TABLE temp.{index}_left USING fts5vocab(main, {index}, row)")
        assert not room.archive.column(f"SELECT term FROM {index}_left")


def test_the_migration_queues_an_old_archive_in_a_plain_connection():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(MIGRATIONS[0].read_text("utf-8"))
        db.execute(
            """INSERT INTO articles (url, source, outlet, title, fetched, authors, language,
                publisher_section, large_preview, summary, text)
            VALUES ('', '', '', 'Old', '2024', '[]', '', '', 1, '', '')"""
        )
        db.executescript(MIGRATIONS[1].read_text("utf-8"))
        db.execute("UPDATE articles SET title = 'New'")
        assert db.execute("SELECT * FROM search_queue").fetchall() == [(1, -1, None, None, None)]


def test_a_search_during_a_run_neither_waits_nor_matches_former_words(tmp_path, caplog):
    with open_newsroom(tmp_path) as room:
        add_stories(room)
        with newsblaster.open(room.config.path.parent) as news:
            assert news.search_articles("fauci").total == 4
            room.archive.db.execute("UPDATE articles SET text = 'Retracted.' WHERE title = 'Briefing'")
            with room.archive.transaction():
                assert sorted(titles(news.search_articles("fauci"))) == ["Fauci speaks", "Silent", "Terse"]
            assert "latest changes" in caplog.text
            assert titles(news.search_articles("retracted")) == ["Briefing"]


def test_a_photo_is_found_by_a_name_that_the_editor_added(site):
    room, news = site
    [photo] = news.search_photos("heron")

    def correct(task):
        proposal = ProposedLabel(photo["id"], task, "Ida Quill")
        add_editor_labels(room.archive, room.config.tasks, [proposal])

    correct("missing-person")
    [found] = news.search_photos("quill")
    assert (found["id"], found["field"], found["excerpt"]) == (photo["id"], "names", "Ida Quill")
    correct("wrong-person")
    assert not news.search_photos("quill")


def test_removing_a_photo_erases_its_added_names(tmp_path):
    with open_newsroom(tmp_path) as room:
        room.story(shows=[photo := room.photo()], caption="A heron wades.")
        add_editor_labels(
            room.archive, room.config.tasks, [ProposedLabel(photo, "missing-person", "Ida Quill")]
        )
        text_index.update(room.archive)
        query = "SELECT count(*) FROM caption_words('quill')"
        assert room.archive.value(query) == 1
        deletion.ban_photos(room.archive, [photo])
        text_index.purge(room.archive)
        assert room.archive.value(query) == 0
        assert room.archive.column("SELECT added_names FROM images") == [""]
