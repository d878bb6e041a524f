"""Times word search on a synthetic archive.

    python benchmarks/word_search.py FOLDER [--articles N]

Articles have 300 words drawn by Zipf's law, so "w0" is in all of them and "w20000" in few. Three make a
story, and every second one has a captioned photo. The archive is kept in FOLDER for the next time.
"""

import argparse
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

import newsblaster
from newsblaster.store import text_index
from newsblaster.store.archive import open_archive, to_timestamp

VOCABULARY = np.array([f"w{rank}" for rank in range(50_000)], object)
SEARCHES = [
    ("w20000", {}),
    ("w100", {}),
    ("w0", {}),
    ("w0", {"sort": "newest"}),
    ("w0", {"outlet": "Outlet 1", "section": "world", "language": "en", "first_day": "2020-02-01"}),
    ("w0 w1", {}),
    ('"w0 w1"', {}),
]


def fill(archive, count):
    random, odds = np.random.default_rng(0), np.cumsum(1 / np.arange(1, len(VOCABULARY) + 1))

    def words(number):
        return " ".join(VOCABULARY[np.searchsorted(odds, random.random(number) * odds[-1])])

    run = archive.db.execute
    run("INSERT INTO sources (url, name, section) VALUES ('feed', 'Feed', '')")
    for n in range(1, count + 1):
        story, dated = n // 3 + 1, to_timestamp(datetime(2020, 1, 1, tzinfo=UTC) + timedelta(minutes=5 * n))
        run("INSERT OR IGNORE INTO stories (id) VALUES (?)", (story,))
        label = story, ("world", "sports", "finance")[story % 3]
        run("INSERT OR IGNORE INTO effective_labels VALUES (?, 'section', ?, 1, '[]', 0)", label)
        run(
            """INSERT INTO articles (url, source, outlet, story, edition, title, fetched, authors, language,
                publisher_section, large_preview, summary, text)
            VALUES (?, 'feed', ?, ?, '2020-01-01', ?, ?, '[]', 'en', '', 1, '', ?)""",
            (n, f"Outlet {n % 20}", story, words(10), dated, words(300)),
        )
        if n % 2:
            run("INSERT INTO photos VALUES (?1, ?1, 3, 2, ?2, 0, '')", (f"p{n:x}", dated))
            run(
                """INSERT INTO images (article, position, url, caption, credit, alt, photo)
                VALUES (?1, 0, ?1, ?2, 'Agency', '', ?3)""",
                (n, words(25), f"p{n:x}"),
            )


def seconds(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), round(time.process_time() - start, 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    options = parser.parse_args()
    if not (config := options.folder / "config.toml").exists():
        with open_archive(options.folder / "data") as archive:
            with archive.transaction():
                fill(archive, options.articles)
            print("indexing, seconds of CPU:", seconds(text_index.update, archive)[1])
        config.write_text('[[sources]]\nname = "Feed"\nurl = "http://feed.test/"\n')
    with newsblaster.open(config) as news:
        for query, filters in SEARCHES:
            for search in news.search_stories, news.search_articles, news.search_photos:
                found, took = seconds(search, query, **filters)
                print(search.__name__, query, filters, f"{found.total:,} in {took} s")


if __name__ == "__main__":
    main()
