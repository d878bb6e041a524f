from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.stories import StoryArticle, SummarySentence, summarize
from tests.pipeline.stories.samples import CHINESE, FERRY, GERMAN, RATES, make_article

LEAD = "A passenger ferry ran aground off Skarvik on Tuesday, the coast guard said."


def summary_texts(articles, **options):
    return [sentence.text for sentence in summarize(articles, **options)]


def test_a_summary_opens_with_the_event_states_it_once_and_cites_its_sources():
    summary = summarize(FERRY)
    assert "212 people" in summary[0].text
    assert sum("212" in sentence.text for sentence in summary) == 1
    assert len({sentence.article for sentence in summary}) > 1
    assert all(sentence.text in FERRY[sentence.article].text for sentence in summary)


@pytest.mark.parametrize("words", [20, 35, 50])
def test_a_summary_keeps_to_its_word_limit(words):
    assert words / 2 < len(" ".join(summary_texts(FERRY, max_words=words)).split()) <= words


def test_one_article_is_summarized_in_its_own_order():
    assert summary_texts(FERRY[:1]) == FERRY[0].text.split("\n\n")


def test_copies_change_nothing():
    assert summary_texts([*FERRY, *[FERRY[2]] * 9]) == summary_texts(FERRY)


@pytest.mark.parametrize(
    "dateline",
    [
        "SKARVIK (Wire) - ",
        "SKARVIK, Norway — ",
        "Skarvik (TVN) ",
        "(Wire) — ",
        "OSLO/SKARVIK, March 10 (Wire) - ",
        "SKARVIK: ",
        "Skarvik — ",
    ],
)
def test_a_dateline_is_removed(dateline):
    assert summary_texts([StoryArticle("Ferry aground", dateline + LEAD)]) == [LEAD]


@pytest.mark.parametrize(
    "paragraph",
    [
        "By Ana Reyes and Tom Field, Staff Writers.",
        "Ana Reyes contributed reporting from the harbor at Skarvik.",
        "The ferry lies on the reef at Skarvik on Tuesday. (Ana Reyes/Wire)",
        "The ferry lies on the reef at Skarvik on Tuesday. Photo: Ana Reyes",
        "Ingrid Solheim, left, watches the ferry from the pier at Skarvik.",
        "Sign up for the Harbor Briefing to get ferry news every morning.",
        "Read more: Skarvik ferry had failed two inspections.",
        "Every passenger on the ferry is safe and well.\n\n— Coast Guard (@guard) March 10, 2026",
        "Skarvik Harbor Master Ingrid Solheim.",
        "The bill for that repair went to the harbor board at Skarvik.",
        "He blamed the fog for the ferry's wrong turn.",
        "On Tuesday, she blamed the fog for the ferry's wrong turn.",
        "But the ferry had passed an inspection in May.",
        "The ferry, however, had passed an inspection in May.",
        "“The ferry simply stopped dead in the water,” she said.",
        "“The ferry simply stopped dead in the water.”",
        "Solheim said: “The ferry simply stopped dead in the water.",
        "The ferry simply stopped dead in the water,” Solheim said.",
        "Why did the ferry leave Skarvik in such fog?",
        "Divers will inspect the hull of the ferry and...",
    ],
)
def test_the_headline_is_used_when_no_sentence_is_usable(paragraph):
    assert summarize([StoryArticle("Ferry aground | Gazette", paragraph)]) == [
        SummarySentence("Ferry aground", 0)
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "“The ferry simply stopped dead,” harbor master Ingrid Solheim said.",
        "Ingrid Solheim said she had warned the ferry's captain about the islanders' nets.",
        "Sen. Ana Reyes, D-N.Y., asked the U.S. Coast Guard for a make_article by 4 p.m. ET on Friday.",
        "Ingrid Solheim — Skarvik's harbor master — closed the port on Tuesday.",
        "By Tuesday night the ferry had been towed to Skarvik.",
        "A passenger ferry ran aground off Skarvik\nin thick fog on Tuesday.",
    ],
)
def test_usable_sentences_are_kept_whole(sentence):
    assert summary_texts([StoryArticle("Ferry aground", sentence)]) == [sentence]


def test_nothing_to_quote_gives_nothing():
    assert summarize([]) == summarize([StoryArticle("", "")]) == []


def test_a_publishers_limit_holds_for_all_its_sentences_together():
    assert summary_texts([replace(FERRY[0], max_snippet=0)]) == [FERRY[0].title]
    assert 0 < len("".join(summary_texts([replace(FERRY[0], max_snippet=150)]))) <= 150
    assert {sentence.article for sentence in summarize([replace(FERRY[0], max_snippet=0), FERRY[1]])} == {1}


def test_whats_new_leaves_out_what_was_already_reported():
    news = "Police arrested the captain on Wednesday on suspicion of negligence."
    update = make_article("Wire", "Ferry captain arrested", LEAD, news)
    assert summary_texts([update], previous_sentences=summary_texts(FERRY)) == [news]


def test_a_development_is_new_even_if_it_repeats_earlier_terms():
    news = "Tugs refloated the passenger ferry that ran aground off Skarvik in fog and towed it to port."
    background = "Two earlier groundings on the route led to calls for a new lighthouse."
    update = make_article("Wire", "Skarvik ferry refloated", news, background)
    assert summary_texts([update], previous_sentences=[LEAD])[0] == news


def test_background_alone_is_not_a_development():
    background = "Shipyards in the south built the vessel in 1998 and lengthened it ten years later."
    rewrite = make_article("Wire", "Ferry aground off Skarvik", LEAD, background)
    assert summary_texts([rewrite], previous_sentences=[LEAD]) == []


def test_whats_new_may_be_empty():
    assert summarize(RATES[:1], previous_sentences=summary_texts(RATES[:1])) == []
    assert summarize([StoryArticle("Veloria raises rates", "")], previous_sentences=[LEAD]) == []


def test_a_changed_figure_is_a_development():
    before, after = (f"The storm has killed {toll} people on the island of Skarvik." for toll in (12, 40))
    assert summary_texts([StoryArticle("Toll rises", after)], previous_sentences=[before]) == [after]


def test_a_summary_keeps_to_one_language():
    assert {sentence.article for sentence in summarize([RATES[0], *GERMAN[:2]])} <= {1, 2}
    assert summary_texts(CHINESE[:1]) == [CHINESE[0].text]


PIECES = st.sampled_from(
    [LEAD, *FERRY[1].text.split("\n"), *"\n\r\"“”'(). —|", "OSLO (Wire) - ", "桥。", "😀"]
)
TEXTS = st.lists(PIECES | st.text(max_size=4), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.builds(StoryArticle, TEXTS, TEXTS), max_size=3))
def test_every_sentence_appears_in_the_article_that_it_cites(articles):
    for text, article in summarize(articles):
        assert text
        quoted = text[:-1] if text.endswith((".", "…")) else text  # a feed's line may gain its closing mark
        assert quoted in articles[article].text or text in articles[article].title
