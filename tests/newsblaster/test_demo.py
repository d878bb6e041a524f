from collections import defaultdict

from newsblaster.store.genres import GENRE, UNLISTED
from pipeline.classify.taxonomy import EVENT, SECTION


def test_the_demo_fills_every_section_and_event(built_demo):
    articles, stories, photos = (
        built_demo.rows("export", part) for part in ("articles", "stories", "photos")
    )
    outlets = defaultdict(set)
    for article in articles:
        outlets[article["story"]].add(article["source"])

    assert len(articles) >= 60
    assert outlets.keys() == {story["id"] for story in stories}
    assert sum(len(names) > 1 for names in outlets.values()) > len(stories) / 2
    assert {story["section"] for story in stories} == set(SECTION.labels)
    assert {photo["labels"]["event"] for photo in photos} == set(EVENT.labels)
    assert any(story["whats_new"] for story in stories)
    assert all(image["credit"] for article in articles for image in article["images"])


def test_none_of_the_demos_news_is_kept_out_of_its_editions(archive):
    assert not archive.column(f"SELECT title FROM articles WHERE {GENRE} IN {UNLISTED}")


def test_each_sentence_stands_in_the_article_that_it_cites(built_demo):
    texts = {row["id"]: f"{row['title']} {row['text']}" for row in built_demo.rows("export", "articles")}
    cited = [
        sentence
        for story in built_demo.rows("export", "stories")
        for sentence in story["sentences"] + story["whats_new"]
    ]
    assert cited
    assert all(sentence["text"] in texts[sentence["article"]] for sentence in cited)


def test_a_second_demo_finds_nothing_new(demo, empty):
    demo.folder.rename(empty.folder / "newsblaster-demo")
    printed = empty.call("demo", "--no-serve").stderr
    assert "0 new articles, 0 new photos" in printed
    assert "Revised" not in printed
