from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract import parse_date


@pytest.mark.parametrize(
    "text",
    [
        "2016-06-29", "2016/6/29", "20160629", "29.06.2016", "29/6/2016", "6/29/2016", "June 29th, 2016",
        "Wednesday, 29 JUNE 2016", "Jun. 29, 2016", "29. Juni 2016", "mercredi 29 juin 2016",
        "29 de junio de 2016", "29 июня 2016", "29 czerwca 2016", "29. června 2016", "2016年6月29日",
        "2016년 6월 29일",
    ],
)  # fmt: skip
def test_a_day_is_read_however_it_is_spelled(text):
    assert parse_date(text) == datetime(2016, 6, 29, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("Wed, 29 Jun 16 14:05:00 EDT", "2016-06-29T14:05:00-04:00"),
        ("June 29, 2016 at 2:05 p.m. GMT+5:30", "2016-06-29T14:05:00+05:30"),
        ("June 29, 2016 12:05am", "2016-06-29T00:05:00+00:00"),
        ("29 août 2016 à 14h05", "2016-08-29T14:05:00+00:00"),
        ("2016-06-29 14:05:00 UTC", "2016-06-29T14:05:00+00:00"),
        ("Wed Jun 29 14:05:00 CEST 2016", "2016-06-29T14:05:00+02:00"),
        ("1467209100000", "2016-06-29T14:05:00+00:00"),
    ],
)
def test_the_time_and_its_zone_are_kept(text, moment):
    assert parse_date(text).isoformat() == moment


@pytest.mark.parametrize("text", ["", "yesterday", "2016", "June 2016", "14:05", "31.02.2016", "0000-00-00"])
def test_nothing_is_made_up(text):
    assert parse_date(text) is None


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(0, 2**31), st.integers(-48, 56))
def test_machine_formats_come_back_exactly(seconds, quarters):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarters)))
    assert parse_date(moment.isoformat()) == parse_date(format_datetime(moment)) == moment


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*"019-/.: T+Z٣²", "2016", "29", "99", "jun", "pm", "gmt"])).map("".join))
def test_any_text_gives_an_aware_date_or_none(text):
    moment = parse_date(text)
    assert moment is None or moment.utcoffset() is not None
