"""Parses dates as machines and people write them."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone

# These are the unaccented starts of month names, in Europe's main languages, Turkish and Indonesian.
MONTH_STEMS = (
    "jan|ene|genn|stycz|led|oca|tammi|янв|січ",
    "feb|fev|lut|unor|sub|helmi|фев|лют",
    "mar|maer|maart|mrt|brez|maalis|мар|берез",
    "apr|avr|abr|kwie|dub|nis|huhti|апр|квіт",
    "may|mai|mag|mei|maj|kvet|touko|мая|маи|трав",
    "jun|juin|giu|czerw|cervn|haz|kesa|июн|черв",
    "jul|juil|lug|lip|cervenc|tem|heina|июл|лип",
    "aug|aou|ago|agu|sierp|srp|eloku|авг|серп",
    "sep|set|wrze|zar|eyl|syys|сен|верес",
    "oct|okt|ott|out|pazdz|rij|eki|loka|окт|жовт",
    "nov|listop|kas|marras|ноя|листоп",
    "dec|dez|dic|des|grud|prosin|ara|joulu|дек|груд",
)
MONTHS = {stem: month for month, stems in enumerate(MONTH_STEMS, 1) for stem in stems.split("|")}
MONTH = rf"(?P<month>{'|'.join(sorted(MONTHS, key=len, reverse=True))})[^\W\d]{{0,8}}\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o)?"
YEAR = r"(?P<year>(?:19|20)\d\d)"
DATE_PATTERNS = [
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (
        rf"{YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?{DAY}",
        rf"{DAY}\.?[ -]?(?:de |of )?{MONTH},?[ -](?:del? )?{YEAR}",
        rf"\b{MONTH} {DAY}(?:,| [\d:]{{8}}(?: [\w+-]+)?)? {YEAR}",
        rf"{DAY}(?P<separator>[-/.]) ?(?P<month>\d\d?)(?P=separator) ?{YEAR}",
        rf"{DAY} {MONTH} (?P<year>\d\d)(?= \d\d?:)",  # RFC 822
    )
]
ZONES = {  # hours ahead of UTC
    name: hours
    for hours, names in {
        0: "Z UT UTC GMT", 1: "BST CET MEZ", 2: "CEST MESZ EET SAST", 3: "EEST MSK", 5.5: "IST", 8: "HKT SGT",
        9: "JST KST", 10: "AEST", 11: "AEDT", -4: "EDT", -5: "EST ET CDT", -6: "CST CT MDT", -7: "MST MT PDT",
        -8: "PST PT",
    }.items()
    for name in names.split()
}  # fmt: skip
TIME_OF_DAY = re.compile(
    r"(?<![\d:+])(?P<hour>[01]?\d|2[0-3])[:h](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)? ?"
    r"(?:(?:gmt|utc)?(?P<sign>[+-])(?P<hours>[01]?\d):?(?P<minutes>[0-5]\d)?|(?P<zone>[a-z]{1,4})\b)?"
)
ACCENTS = re.compile("[\u0300-\u036f]")
EPOCH = re.compile(r"(1\d{9})(?:\d{3})?")
MAX_DATELINE_LENGTH = 200


def parse_date(text: str, month_first: bool = False) -> datetime | None:
    """Returns the first full date in the text, in UTC unless it names a zone. A partial date gives None."""
    text = " ".join(text[:MAX_DATELINE_LENGTH].split())
    if epoch := EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    try:
        parsed: datetime | None = datetime.fromisoformat(text)
    except ValueError:
        parsed = _parse_written_date(
            ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower(), month_first
        )
    if parsed is None or not 1900 <= parsed.year < 2100:
        return None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def _parse_written_date(text: str, month_first: bool) -> datetime | None:
    text = unicodedata.normalize("NFC", text)
    found = min(
        filter(None, (pattern.search(text) for pattern in DATE_PATTERNS)), key=re.Match.start, default=None
    )
    if not found:
        return None
    year, day = int(found["year"]), int(found["day"])
    month = MONTHS.get(found["month"]) or int(found["month"])
    if found.groupdict().get("separator") in ("/", "-") and (month > 12 or (month_first and day <= 12)):
        day, month = month, day
    try:
        midnight = datetime(year if year > 99 else 2000 + year, month, day, tzinfo=UTC)
    except ValueError:
        return None
    clock = TIME_OF_DAY.search(text)
    return _with_time(clock, midnight) if clock else midnight


def _with_time(clock: re.Match[str], day: datetime) -> datetime:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    offset = timedelta(hours=ZONES.get((clock["zone"] or "").upper(), 0))
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
    zone = timezone(-offset if clock["sign"] == "-" else offset)
    return day.replace(hour=hour, minute=minute, second=second, tzinfo=zone)
