import pytest

from pipeline.stories import Document, headline
from tests.pipeline.stories.news import FERRY


def test_the_headline_that_says_what_the_reports_say_wins():
    assert headline(FERRY[::-1]) in {FERRY[0].title, FERRY[1].title}


def test_a_statement_goes_before_a_question_and_anything_before_nothing():
    question, blank = Document("Why did the Skarvik ferry run aground in fog?", ""), Document("", "")
    assert headline([blank, question, FERRY[0]]) == FERRY[0].title
    assert headline([blank, question]) == question.title
    assert headline([blank]) == headline([]) == ""


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (" | Harbor Gazette", ""),
        (" - The Harbor Gazette", ""),
        (" | World news | Gazette", ""),
        (" – gazette.example", "Gazette"),
        (" — Times of Skarvik", "Another name"),
    ],
)
def test_the_outlets_name_is_dropped(suffix, source):
    assert headline([Document(f"Ferry runs aground{suffix}", "", source=source)]) == "Ferry runs aground"


@pytest.mark.parametrize(
    "title",
    [
        "Ferry runs aground - and nobody is hurt",
        "Ferry was off course - Solheim",
        "Skarvik United 2 - Tannau 1",
        "Opinion | Ferries need better radar",
        "Oslo-Skarvik ferry runs aground",
    ],
)
def test_the_rest_of_a_headline_is_kept(title):
    assert headline([Document(title, "Ingrid Solheim spoke.", source="Gazette")]) == title
