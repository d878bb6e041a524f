import lxml.html

from newsblaster.site import paths
from tests.newsblaster.site.newsroom import open_newsroom


def test_a_score_in_a_headline_or_a_sentence_is_marked_and_its_text_is_unchanged(tmp_path):
    title = "<b>Rovers</b> win '2-1' and 10–0 in a 4-4-2 on 2024-03-01"
    with open_newsroom(tmp_path) as room:
        story = room.story(title=title, text="The final ended 3-2.")
        room.night()
    for page in paths.FRONT, paths.story(story):
        headline, *_ = (html := lxml.html.parse(room.output / page)).xpath("//*[@data-headline]")
        assert headline.text_content() == title
        assert headline.xpath(".//*[@class='score']/text()") == ["2-1", "10–0"]
        assert "3-2" in html.xpath("//*[@data-quote]/*[@class='score']/text()")
