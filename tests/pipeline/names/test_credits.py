import pytest

from pipeline.names.credits import parse_credit


@pytest.mark.parametrize(
    ("credit", "expected"),
    [
        ("REUTERS/Ana Ruiz/File Photo", ("Ana Ruiz", "Reuters")),
        ("Photo by ANA RUIZ/AFP via Getty Images", ("Ana Ruiz", "AFP")),
        ("Ana Ruiz for The Harbor Gazette", ("Ana Ruiz", "The Harbor Gazette")),
        ("© Reuters", ("", "Reuters")),
        ("Ana Ruiz, Thomson Reuters - May 3, 2020", ("Ana Ruiz", "Reuters")),
        ("( Image Ana Ruiz/Harbor Echo)", ("Ana Ruiz", "Harbor Echo")),
        ("Photo by Ana Ruiz.", ("Ana Ruiz", "")),
        ("AP Photo/Tom Keller Jr.", ("Tom Keller Jr.", "AP")),
        ("Harbor Police", ("", "Harbor Police")),
        ("Ana Ruiz/Archive", ("Ana Ruiz", "")),
        ("Ana Ruiz, CC0", ("Ana Ruiz", "")),
        ("Ana Ruiz (CC BY 2.0)", ("Ana Ruiz", "")),
        ("Ana Ruiz CC-BY-SA 4.0, via Wikimedia Commons", ("Ana Ruiz", "Wikimedia Commons")),
        ("Public Domain / Harbor Museum", ("", "Harbor Museum")),
        ("public domain", ("", "")),
        ("", ("", "")),
    ],
)
def test_splits_photographer_and_agency(credit, expected):
    assert parse_credit(credit) == expected
