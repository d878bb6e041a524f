import pytest

from pipeline.stories import StoryArticle, choose_headline
from tests.pipeline.stories.samples import FERRY


def test_the_most_central_headline_is_chosen():
    assert choose_headline(FERRY[::-1]) in {FERRY[0].title, FERRY[1].title}


def test_a_statement_beats_a_question_which_beats_an_empty_headline():
    question, blank = StoryArticle("Why did the Skarvik ferry run aground in fog?", ""), StoryArticle("", "")
    assert choose_headline([blank, question, FERRY[0]]) == FERRY[0].title
    assert choose_headline([blank, question]) == question.title
    assert choose_headline([blank]) == choose_headline([]) == ""


@pytest.mark.parametrize(
    ("suffix", "outlet"),
    [
        (" | Harbor Gazette", ""),
        (" - The Harbor Gazette", ""),
        (" | World news | Gazette", ""),
        (" – gazette.example", "Gazette"),
        (" — Times of Skarvik", "Another name"),
    ],
)
def test_the_outlets_name_is_dropped(suffix, outlet):
    assert (
        choose_headline([StoryArticle(f"Ferry runs aground{suffix}", "", outlet=outlet)])
        == "Ferry runs aground"
    )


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
    assert choose_headline([StoryArticle(title, "Ingrid Solheim spoke.", outlet="Gazette")]) == title
