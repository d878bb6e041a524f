import csv
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsblaster.batch.classify import read_labelled_samples
from newsblaster.batch.extract import extract_all
from newsblaster.batch.languages import read_language
from newsblaster.batch.tagged_photos import read_tagged_photos
from newsblaster.errors import InputError
from newsblaster.formats import csv_table
from newsblaster.formats.dates import parse_date_column
from newsblaster.formats.opml import read_opml
from newsblaster.formats.rows import read_rows
from newsblaster.formats.spreadsheets import unescape, write_csv
from newsblaster.identifiers import to_id
from pipeline.progress import silent
from tests.crawler.extract.pages import TITLE, article

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "rows"

    def write_and_read(content, *required):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(path, *required)

    return write_and_read


@pytest.mark.parametrize(
    "content",
    [
        '{"id": "1", "title": "Café, shut"}\n{"id": "2", "title": "Open"}\n',
        '\ufeff{"ID": "1", "Title": "Café, shut"}\r\n\r\n{"id": "2", "title": "Open"}',
        json.dumps([{"id": "1", "title": "Café, shut"}, {"id": "2", "title": "Open"}], indent=2),
        'id,title\n1,"Café, shut"\n2,Open\n',
        'Title, ID\r"Café, shut", 1\rOpen, 2\r',
        "sep=;\nHeadlines, by title;\n;\nid;title;\n1;Café, shut;\n;;\n2;Open;\n".encode("windows-1252"),
        "id\ttitle\r\n1\tCafé, shut\r\nid\ttitle\r\n2\tOpen\r\n".encode("utf-16"),
        '```csv\nid,title\n1,"Café, shut"\n2,Open\n```\n',
        '```json\r\n{"id": "1", "title": "Café, shut"}\r\n{"id": "2", "title": "Open"}\r\n```\r\n',
        'id,title,length\n-,,(words)\n1,"Café, shut",2\n2,Open,1\n',
        '"id", "words, about", "title"\n1, 2, "Café, shut"\n2, 1, "Open"\n',
        "| id | title |\n|--:|:--|\n| 1 | Café, shut |\n| 2 | Open |\n",
    ],
)
def test_files_as_people_save_them(read, content):
    assert [(row.id, row.text("title")) for row in read(content, "title")] == [
        ("1", "Café, shut"),
        ("2", "Open"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"title": "a"}\n\n{"title": "b}\n{"title": "c"}', "line 3: this row is not valid JSON"),
        ('{"title": "a"}\n7', "line 2: a row must be an object"),
        ('{"titel": "a"}', 'line 1: no row has "title". Is "titel" meant?'),
        ('{"title": ' + "[" * 100_000, "line 1: this row is nested too deeply"),
        ("id,headline\n1,a", 'header that has "title"'),
        ('id,title\n1,"two\nlines"\n2,one,too many', "line 4: there are more cells than columns"),
        ('id,title\n1,"never closed\n2,b', "line 2: this row is not valid CSV"),
        ("title,Title\na,b", 'two columns "title"'),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_named_by_its_line(read, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content, "title")


@seeded
@given(
    st.lists(st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.just("\n"))),
    st.sampled_from(",;\t|"),
)
def test_what_a_spreadsheet_writes_is_read_back(read, titles, separator):
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=separator).writerows([("id", "title"), *enumerate(titles)])
    assert [row.text("title") for row in read(sheet.getvalue(), "title")] == [
        title.strip() for title in titles
    ]


@seeded
@given(st.binary() | st.lists(st.sampled_from([*'{}[]",:;\n\r\0 1', "title", '"title"'])).map("".join))
def test_any_file_gives_rows_or_a_message(read, content):
    try:
        assert all(row.line >= 1 for row in read(content, "title"))
    except InputError as error:
        assert ", line " in str(error)  # noqa: PT017


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-02-13T09:00:00Z"],
        ["01/02/2024", "13/02/2024 09:00"],
        ["2/1/24", "2/13/24"],
        ["01.02.2024", "13.02.2024"],
        ["1 February 2024", "1707814800"],
    ],
)
def test_dates_in_any_one_spelling(read, cells):
    dates = parse_date_column(read("\n".join(["published", *cells]), "published"), "published")
    assert [f"{date:%F}" for date in dates] == ["2024-02-01", "2024-02-13"]


@pytest.mark.parametrize(
    ("cell", "message"), [("01/02/2024", "day cannot be told"), ("soon", "is not a date")]
)
def test_a_doubtful_date_is_not_guessed(read, cell, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        parse_date_column(read(f"published\n{cell}", "published"), "published")


def test_a_saved_page_is_not_taken_for_rows_whatever_its_name(tmp_path):
    (saved := tmp_path / "story.php").write_text(article(), "utf-8-sig")
    assert [row["title"] for row in extract_all([str(saved)], silent)] == [TITLE]


def test_not_a_number_is_an_empty_value(read):
    assert read('{"title": NaN}', "title")[0].text("title") == ""


def test_labels_and_words_are_the_same_however_they_were_typed(tmp_path):
    (tmp_path / "cafe\u0301.jpg").touch()
    (file := tmp_path / "rows.csv").write_text(
        "text,label,keywords,image\n"
        "café,Café news,café,cafe\u0301.jpg\n"
        "cafe\u0301,cafe\u0301\xa0 news,cafe\u0301,.\\cafe\u0301.jpg\n"
        "goal,Sports,,\n",
        "utf-8",
    )
    assert [(example.sample.text, example.label) for example in read_labelled_samples(file)] == [
        ("café", "Café news"),
        ("café", "Café news"),
        ("goal", "Sports"),
    ]
    assert [(photo.image.name, photo.terms.words) for photo in read_tagged_photos(file)] == [
        ("cafe\u0301.jpg", ("café",))
    ] * 2


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("", "no title, text, caption or image"),
        ("https://gazette.example/a.jpg", "line 2: .* the path of a saved file"),
        ("a\0b", "line 2: .* the path of a saved file"),
        ("long" * 100, "line 2: there is no file"),
    ],
    ids=range(4),
)
def test_examples_with_nothing_to_learn_from_are_refused(tmp_path, cell, message):
    (file := tmp_path / "rows.csv").write_text(f"image,label\n{cell},a\n{cell},b")
    with pytest.raises(InputError, match=message):
        read_labelled_samples(file)


@pytest.mark.parametrize("encoding", ["windows-1251", "utf-8", "utf-16"])
def test_damaged_opml_loses_no_feed_and_changes_no_address(tmp_path, encoding):
    (file := tmp_path / "feeds.opml").write_text(
        """<?xml version="1.0" encoding="windows-1251"?><opml><head><title>Mine</head><body>
        <outline text="Sports">
          <outline text="Спорт" description="<a href="/">Home</a>" xmlUrl="http://a.example/?b&reg_id=3"/>
        </outline>
        <!-- <outline text="Gone" xmlUrl="http://gone.example/"/> -->
        <outline text="A <B &#38; C" xmlUrl="http://b.example/?a&amp;b"/>""",
        encoding,
    )
    assert list(read_opml(file)) == [
        ("Спорт", "http://a.example/?b&reg_id=3", ("Sports",)),
        ("A <B & C", "http://b.example/?a&b", ()),
    ]


def test_a_name_is_the_same_however_its_accents_were_saved():
    assert to_id("E\u0301conomie locale") == to_id("Économie-Locale") == "économie_locale"


@pytest.mark.parametrize("above", [0, 40])  # among the lines that may be the header, and after them
def test_a_cell_over_the_limit_is_refused_by_its_line(read, monkeypatch, above):
    monkeypatch.setattr(csv_table, "MAX_CELL_LENGTH", 200_000)
    start = "id,title\n" + "1,Open\n" * above
    assert len(read(f"{start}2,{'x' * 200_000}", "title")[-1].text("title")) == 200_000
    with pytest.raises(InputError, match=f"line {above + 2}: a cell is over the limit of 200,000 characters"):
        read(f"{start}2,{'x' * 200_001}", "title")


@seeded
@given(st.text('=+-@;\t\n" a'))
def test_text_that_was_kept_from_being_a_formula_reads_back(text):
    write_csv([{"text": text}], stream := io.StringIO(newline=""))
    stream.seek(0)
    assert unescape(next(csv.DictReader(stream))["text"]) == text


def test_a_language_may_be_given_by_its_name(read):
    rows = read("id,language\n1,English\n2,eng\n3,Deutsch\n4,tl\n5,unknown\n6,\n")
    assert [read_language(row) for row in rows] == ["en", "en-US", "de", "tl", "unknown", ""]
