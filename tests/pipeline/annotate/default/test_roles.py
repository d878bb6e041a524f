import pytest

from pipeline.annotate.captions import parse_caption
from pipeline.annotate.default.roles import ROLES, is_supported
from pipeline.annotate.default.vocabulary import SYNONYMS


@pytest.mark.parametrize(
    ("keyword", "caption", "expected"),
    [
        ("rescue worker", "Rescuers search the rubble.", True),
        ("rescue worker", "Rescue workers search the rubble.", True),
        ("rescue worker", "A family wades ashore in life jackets.", False),
        ("rescue worker", "A worker sweeps the quay.", False),
        ("police officer", "Riot police line the square.", True),
        ("police officer", "A man walks past a police vehicle.", False),
        ("child", "Two girls share a desk.", True),
        ("child", "Eine Frau wartet am Bahnhof.", False),
        ("medical worker", "A patient thanks nurse Alba Rodriguez.", True),
        ("medical worker", "Nurse Alba Rodriguez prepares a dose.", True),
        ("police officer", "Reporters question police spokesman Tom Keller.", False),
        ("soldier", "Marine Le Pen speaks.", False),
        ("cook", "Baker Street is closed.", False),
        ("soldier", "", False),
        ("boat", "", True),
    ],
)
def test_only_a_role_needs_support(keyword, caption, expected):
    assert is_supported(keyword, parse_caption(caption).words) == expected


def test_a_role_is_a_keyword_that_its_synonyms_support():
    assert all(SYNONYMS[role] == role for role in ROLES)
    assert all(is_supported(keyword, [synonym]) for synonym, keyword in SYNONYMS.items())
