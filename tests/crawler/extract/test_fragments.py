from crawler.extract import fragment_text


def test_a_fragment_gives_its_paragraphs_alone():
    markup = (
        "It <b>sailed</b>.<br>At six.<figure><img src='a.jpg'><figcaption>The ferry</figcaption></figure>"
        "<p>Fish &amp; post came too.</p><script>count()</script><p><a href='/ferry'>Read on</a></p>"
    )
    assert fragment_text(markup) == "It sailed.\nAt six.\nFish & post came too."
    assert fragment_text("") == ""
