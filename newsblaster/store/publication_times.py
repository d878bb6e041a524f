"""Which outlet was first with a story, as far as the articles' times can tell."""

from typing import NamedTuple

from newsblaster.store.archive import Archive


class FirstReport(NamedTuple):
    outlet: str
    url: str
    known_time: str


def get_first_reports(archive: Archive, story: int) -> list[FirstReport]:
    """Returns the first article of each outlet that may have been first.

    A date stands for a whole day, a time with no zone for 12 hours either way, and no date for any time
    before the article was fetched.
    """
    query = """WITH told AS (
            SELECT id, outlet, url, known_time, dated, latest_time, CASE
                WHEN published ISNULL THEN ''
                WHEN precision = 'local time' THEN strftime('%Y-%m-%dT%H:%M:%S+00:00', dated, '-12 hours')
                ELSE dated
            END AS earliest_time
            FROM articles WHERE story = ? AND edition NOTNULL
        )
        SELECT outlet, url, known_time FROM told, (SELECT min(latest_time) AS reported FROM told)
        WHERE earliest_time < reported OR latest_time = reported ORDER BY latest_time, dated, id"""
    first: dict[str, FirstReport] = {}
    for row in archive.db.execute(query, (story,)):
        first.setdefault(row["outlet"], FirstReport(*row))
    return list(first.values())
