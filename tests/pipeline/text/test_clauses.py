import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.text.clauses import NAME, main_clause


@pytest.mark.parametrize(
    ("caption", "subject", "verb"),
    [
        ("Rescuers carry a fire victim who died in a blaze.", "rescuer", "carry"),
        ("A fire victim who died in a blaze is carried by rescuers.", "victim", "carry"),
        ("A couple mourn their son. Workers confer.", "couple", "mourn"),
        ("A child sleeps.", "child", "sleep"),
        ("Rescue workers search the rubble.", "worker", "search"),
        ("A tram plunges off a bridge.", "tram", "plunge"),
        ("A chimney damaged by the storm stands in a field.", "chimney", "stand"),
        ("Smoke rose over the harbor.", "smoke", "rise"),
        ("Mayor Ana Ruiz (left), who is 61, observes the work.", NAME, "observe"),
        ("In Lisbon, the city's inspectors are still searching a wreck.", "inspector", "search"),
        ("At least nine miners are trapped underground, officials say.", "miner", "trap"),
        ("BERGEN, NORWAY - MAY 3: Children wave flags.", "child", "wave"),
        ("Firefighters battling a blaze", "firefighter", "battle"),
        ("The harbor at dawn", "harbor", ""),
        ("", "", ""),
    ],
)
def test_subject_and_verb(caption, subject, verb):
    assert main_clause(caption) == (subject, verb)


PIECES = st.sampled_from([",", ".", "(", ")", "'s", "In", "who", "is", "Ana", "fires", "4", "-"]) | st.text()


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(PIECES, max_size=8).map(" ".join))
def test_any_text_gives_at_most_one_word_for_each(text):
    assert all(" " not in lemma for lemma in main_clause(text))
