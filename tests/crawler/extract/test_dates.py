from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.extract import parse_date, parse_date_with_precision
from tests.crawler.extract.pages import article, read


@pytest.mark.parametrize(
    "text",
    [
        "2016-06-29", "2016/6/29", "20160629", "29.06.2016", "29/6/2016", "6/29/2016", "June 29th, 2016",
        "Wednesday, 29 JUNE 2016", "Jun. 29, 2016", "29. Juni 2016", "mercredi 29 juin 2016",
        "29 de junio de 2016", "29 июня 2016", "29 czerwca 2016", "29. června 2016", "2016年6月29日",
        "2016년 6월 29일", "29 Ιουνίου 2016", "٢٩ يونيو ٢٠١٦", "29 जून 2016", "2016. június 29.",
        "29. kesäkuuta 2016", "29 tháng 6, 2016", "29 Haziran 2016", "29 червня 2016",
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


@pytest.mark.parametrize(
    ("text", "moment", "precision"),
    [
        ("2016-06-29", "2016-06-29T00:00:00+00:00", "day"),
        ("2016-06-29T00:00:00+02:00", "2016-06-29T00:00:00+02:00", "day"),
        ("2016-06-29T14:05", "2016-06-29T14:05:00+00:00", "local time"),
        ("29. Juni 2016, 14:05 mit Video", "2016-06-29T14:05:00+00:00", "local time"),
        ("Wed, 29 Jun 2016 14:05:00 XQZT", "2016-06-29T14:05:00+00:00", "local time"),
        ("Wed, 29 Jun 2016 14:05:00 ACST", "2016-06-29T14:05:00+09:30", "time"),
        ("29.06.2016, 14:05 Uhr MESZ", "2016-06-29T14:05:00+02:00", "time"),
        ("mer, 29 giu 2016 14:05:00 +0200", "2016-06-29T14:05:00+02:00", "time"),
        ("Ma, 29 Hel 2016 14:05:00 +0200", "2016-02-29T14:05:00+02:00", "time"),
    ],
)
def test_a_time_is_no_more_exact_than_its_text(text, moment, precision):
    found = parse_date_with_precision(text)
    assert (found[0].isoformat(), found[1]) == (moment, precision)


@pytest.mark.parametrize("text", ["۱۳۹۵-۰۴-۰۹T۱۴:۰۵:۰۰Z", "29 Jun 2559 14:05", "1970-01-01T00:00:00Z"])
def test_another_calendar_and_an_unset_time_give_no_date(text):
    assert parse_date_with_precision(text) is None


def test_the_locale_settles_a_name_that_languages_share():
    months = [parse_date_with_precision("3 listopada 2016", locale)[0].month for locale in ("pl", "hr-HR")]
    assert months == [11, 10]


@pytest.mark.parametrize(
    ("shown", "moment", "precision"),
    [
        ("2016-06-29T14:05+02:00", "2016-06-29T14:05:00+02:00", "time"),
        ("2016-06-30T14:05+02:00", "2016-06-29T00:00:00+00:00", "day"),
    ],
)
def test_a_page_gives_its_most_exact_claim_for_the_day(shown, moment, precision):
    head = '<meta property="article:published_time" content="2016-06-29">'
    found = read(article(head=head, above=f'<time datetime="{shown}">Wednesday</time>'))
    assert (found.published.isoformat(), found.precision) == (moment, precision)
