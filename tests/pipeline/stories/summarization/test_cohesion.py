"""The articles are model-written."""

import pytest

from pipeline.stories import StoryArticle, choose_headline, summarize

HEADLINE = "Council closes harbour bridge after inspectors find cracks"
LEAD = "Ellery council closed the harbour bridge on Monday after inspectors found cracks in two of its piers."
FERRY = "A free ferry will cross the harbour every hour until the bridge reopens."
ASIDES = "Traffic in the old town was light all morning. Schools opened at the usual time."


def summary_with(sentence):
    first = StoryArticle(HEADLINE, f"{LEAD}\n{FERRY}\n{ASIDES}", outlet="Gazette")
    second = StoryArticle(
        "What the bridge closure means for you?",
        f"Commuters woke to bad news from the council on Monday.\n{ASIDES}\n{sentence}",
        outlet="Courier",
    )
    return [sentence.text for sentence in summarize([first, second])]


@pytest.mark.parametrize(
    "sentence",
    [
        "The company said that traffic near the harbour bridge was light.",
        "Rosa Quill has sold painted lanterns and plum jam beside the harbour bridge since 1998.",
        "“Traffic on the harbour bridge was light all morning in the old town,” Quill said.",
    ],
    ids=["unknown subject", "one outlet's anecdote", "quotation"],
)
def test_a_sentence_that_needs_its_own_article_is_left_out(sentence):
    summary = summary_with(sentence)
    assert summary[0] == LEAD
    assert sentence not in summary


def test_the_headline_has_a_sentence_to_go_under_it():
    articles = [
        StoryArticle("Harbour bridge closed after cracks are found", "", outlet="Courier"),
        StoryArticle("Harbour bridge is closed after deep cracks are found", LEAD, outlet="Gazette"),
    ]
    assert choose_headline(articles) == articles[1].title


def test_an_outlets_slogan_is_no_summary():
    slogan = "Stories and pictures from the Ellery Gazette, the oldest paper on the coast."
    assert [s.text for s in summarize([StoryArticle(HEADLINE, slogan, outlet="Ellery Gazette")])] == [
        HEADLINE
    ]


def test_a_long_suffix_that_names_the_outlet_is_dropped():
    title = f"{HEADLINE} | The Ellery Gazette - All the latest from The Ellery Gazette"
    assert choose_headline([StoryArticle(title, LEAD, outlet="The Ellery Gazette")]) == HEADLINE


def test_a_doubled_full_stop_is_mended():
    assert [s.text for s in summarize([StoryArticle(HEADLINE, f"{LEAD}.")])] == [LEAD]
