import pytest

from tests.crawler.extract.pages import BODY, PARAGRAPHS, TITLE, article, page, photos, read

CAPTION = "The ferry leaves the harbour at dawn."
IMG = '<img src="/a.jpg">'


@pytest.mark.parametrize(
    "markup",
    [
        f"<figure>{IMG}<figcaption>{CAPTION}</figcaption></figure>",
        f"<figure><figcaption>{CAPTION}</figcaption>{IMG}</figure>",
        f'<figure><a href="/a-large.jpg">{IMG}</a><figcaption><p>{CAPTION}</p></figcaption></figure>',
        f'<div class="wp-caption">{IMG}<p class="wp-caption-text">{CAPTION}</p></div>',
        f'<div>{IMG}</div><div class="photoCaption">{CAPTION}</div>',
        f'<p>{IMG}<span class="bildunterschrift">{CAPTION}</span></p>',
        f'<div class="x1"><div>{IMG}</div><div class="x2">{CAPTION}</div></div>',
        f"<table><tr><td>{IMG}</td></tr><tr><td>{CAPTION}</td></tr></table>",
        f'<figure>{IMG}<div class="asset-footer">{CAPTION}</div></figure>',
        f'<aside class="image">{IMG}<p>{CAPTION}</p></aside>',
        f'<figure><amp-img src="/a.jpg"></amp-img><figcaption>{CAPTION}</figcaption></figure>',
        f"<figure>{IMG}<figcaption><span>1 of 3</span>{CAPTION}<button>Zoom in</button></figure>",
        f"<figure>{IMG}<figcaption><p>The ferry leaves…</p><p hidden>{CAPTION}</p></figcaption></figure>",
        f'<figure><img data-src="/a.jpg"><noscript><img src="/b.jpg"></noscript><p>{CAPTION}</p></figure>',
    ],
)
def test_a_caption_goes_with_its_photo_and_stays_out_of_the_text(markup):
    assert photos(article(markup)) == [("/a.jpg", CAPTION, "")]
    assert read(article(markup)).text.splitlines() == PARAGRAPHS


@pytest.mark.parametrize(
    "inside",
    [
        f'<figcaption>{CAPTION} <span class="credit">(Ida Voss)</span></figcaption>',
        f"<figcaption>{CAPTION}<span>Ida Voss</span></figcaption>",
        f"<figcaption>{CAPTION} Photo: Ida Voss</figcaption>",
        f'<div class="copyright">© Ida Voss</div><figcaption>{CAPTION}</figcaption>',
        f"<div>{CAPTION}</div><div>Ida Voss</div>",
    ],
)
def test_the_credit_is_kept_apart(inside):
    assert photos(article(f"<figure>{IMG}{inside}</figure>")) == [("/a.jpg", CAPTION, "Ida Voss")]


@pytest.mark.parametrize(
    ("markup", "credit"),
    [
        ('<p class="credit">{}</p>', "taken by a member of the crew and shared by the harbour office"),
        ("<p>Photo: {}</p>", "idavoss/Flickr, CC BY 2.0, cropped"),
    ],
)
def test_a_credit_need_not_read_as_names(markup, credit):
    kind = ' class="caption"' if "credit" in markup else ""
    figure = f"<figure>{IMG}<p{kind}>{CAPTION}</p>{markup.format(credit)}</figure>"
    assert photos(article(figure)) == [("/a.jpg", CAPTION, credit)]


@pytest.mark.parametrize("caption", ["View of the harbour", "Open day", "Season 2019/2020"])
def test_a_short_caption_is_not_taken_for_a_gallery_control(caption):
    markup = f"<figure>{IMG}<figcaption><p>View full screen</p><p>{caption}</p></figcaption></figure>"
    assert photos(article(markup)) == [("/a.jpg", caption, "")]


def test_a_credit_alone_is_no_caption_and_nor_is_alt_text():
    markup = '<figure><img src="/a.jpg" alt="A boat"><figcaption>Ida Voss/Reuters</figcaption></figure>'
    [image] = read(article(markup)).images
    assert (image.caption, image.credit, image.alt) == ("", "Ida Voss/Reuters", "A boat")


@pytest.mark.parametrize(
    ("image", "url"),
    [
        ('<img src="data:image/gif;base64,R0lGOD" data-lazy-src="/a.jpg">', "/a.jpg"),
        ('<img src="/static/blank.gif" data-original="/a.jpg">', "/a.jpg"),
        (
            '<img src="/s.jpg" srcset="/w_400,h_300/a.jpg 400w,/w_1200,h_900/a.jpg 1200w">',
            "/w_1200,h_900/a.jpg",
        ),
        ('<img src="/dot.gif" data-src="/a.jpg" width="1" height="1">', "/a.jpg"),
        ('<img data-srcset="/a.jpg, /b.jpg 2x">', "/b.jpg"),
        ('<picture><source srcset="/a.webp 900w"><source srcset="/b.webp 300w"><img></picture>', "/a.webp"),
        ('<img src="/placeholder.png"><noscript><img src="/a.jpg"></noscript>', "/a.jpg"),
        ('<img src="a.jpg">', "/local/a.jpg"),
    ],
)
def test_a_real_address_of_a_useful_size_is_taken(image, url):
    assert photos(article(image)) == [(url, "", "")]


@pytest.mark.parametrize(
    "neighbour",
    [
        f'<figure><img src="/b.jpg"><figcaption>{CAPTION}</figcaption></figure>',
        f'<div class="wp-caption"><img src="/b.jpg"><p>{CAPTION}</p></div>',
        f'<img src="/b.jpg"><div class="caption">{CAPTION}</div>',
    ],
)
@pytest.mark.parametrize("bare", [IMG, f"<figure>{IMG}</figure>"])
def test_a_photo_without_a_caption_borrows_none(bare, neighbour):
    expected = [("/a.jpg", "", ""), ("/b.jpg", CAPTION, "")]
    assert photos(article(f"<div>{bare}{neighbour}</div>")) == expected
    assert photos(article(f"<div>{neighbour}{bare}</div>")) == expected[::-1]


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="related-stories"><img src="/b.jpg"><p>The lighthouse is for sale.</p></div>',
        '<div><img src="/b.jpg"><h3><a href="/lighthouse">Lighthouse to let</a></h3><p>Two rooms.</p></div>',
        '<a href="/lighthouse"><img src="/b.jpg"></a>',
        '<div class="author-box"><img src="/b.jpg"></div>',
        '<img src="/b.jpg" width="48" height="48">',
        '<img src="/assets/logo.png">',
        '<noscript><img src="https://stats.example/hit?page=7"></noscript>',
    ],
)
def test_teasers_portraits_and_furniture_are_no_photos(markup):
    assert photos(article(markup)) == []


def test_the_lead_photo_may_stand_outside_the_article():
    lead = f"<figure>{IMG}<figcaption>{CAPTION}</figcaption></figure>"
    assert photos(page(f"{lead}<article><h1>{TITLE}</h1>{BODY}</article>")) == [("/a.jpg", CAPTION, "")]


def test_one_photo_in_several_sizes_is_given_once():
    markup = f'<figure><img src="/a-300x200.jpg"></figure><figure>{IMG}<figcaption>{CAPTION}</figure>'
    head = '<meta property="og:image" content="https://news.example/a.jpg?share=1">'
    assert photos(article(markup, head)) == [("/a.jpg", CAPTION, "")]


def test_a_photo_that_only_the_metadata_names_is_taken_unless_it_is_a_logo():
    script = '<script type="application/ld+json">{"@type": "NewsArticle", "image": %s}</script>'
    described = script % f'{{"url": "/a.jpg", "caption": "{CAPTION} Photo: Ida Voss"}}'
    assert photos(article(head=described)) == [("/a.jpg", CAPTION, "Ida Voss")]
    assert photos(article(head=script % '"/share-logo.png"')) == []


@pytest.mark.parametrize("introduction", ["", f"<p>{PARAGRAPHS[0]}</p>"])
def test_a_gallery_is_an_article(introduction):
    captions = [f"Passengers wait on the quay for crossing number {n} of the first day." for n in range(6)]
    slides = "".join(
        f'<li><img src="/{n}.jpg"><p class="caption">{c}</p></li>' for n, c in enumerate(captions)
    )
    markup = page(f'<h1>{TITLE}</h1><div>{introduction}</div><ul class="gallery">{slides}</ul>')
    assert photos(markup) == [(f"/{n}.jpg", caption, "") for n, caption in enumerate(captions)]


DAWN = "The ferry leaves the new ramp at dawn."
DAWN_PHOTO = '<img src="/dawn.jpg">'


@pytest.mark.parametrize(
    "inside",
    [
        f"<p>{DAWN_PHOTO}<br><em>{DAWN}</em></p>",
        f"<p>{DAWN_PHOTO}</p><p><i>{DAWN}</i></p>",
        f'<img src="/dawn.jpg" data-caption="{DAWN}">',
        f'<ul class="gallery"><li>{DAWN_PHOTO}<p>{DAWN}</p></li></ul>',
        f'<figure><a href="https://archive.example/1">{DAWN_PHOTO}</a><figcaption>{DAWN}</figcaption></figure>',
        f'<figure><img src="/dawn.jpg" width="16" height="9"><figcaption>{DAWN}</figcaption></figure>',
        f"<figure>{DAWN_PHOTO}<figcaption>&lt;p&gt;{DAWN}&lt;/p&gt;</figcaption></figure>",
        f'<div>{DAWN_PHOTO}<div class="read-more"><div class="slide-description">{DAWN}</div></div></div>',
        f'<figure><div><picture><source class="lazy-image"><source class="lazy-image">{DAWN_PHOTO}</picture>'
        f'<noscript><img src="/still.jpg"></noscript></div><figcaption>{DAWN}</figcaption></figure>',
    ],
)
def test_a_caption_is_found_in_plainer_and_odder_markup(inside):
    assert photos(article(inside)) == [("/dawn.jpg", DAWN, "")]
    assert read(article(inside)).text.splitlines() == PARAGRAPHS


def test_italics_that_only_open_the_next_paragraph_are_no_caption():
    page = read(article(f"<p>{DAWN_PHOTO}</p><p><em>Northern Tern</em> was built for the route in 1998.</p>"))
    assert [image.caption for image in page.images] == [""]
    assert "Northern Tern was built" in page.text


def test_photos_with_one_file_name_are_told_apart_by_their_alt_text():
    inside = (
        '<img src="/1/landscape_1200.jpg" alt="The ramp"><img src="/2/landscape_1200.jpg" alt="The crew">'
    )
    assert [image.alt for image in read(article(inside)).images] == ["The ramp", "The crew"]


@pytest.mark.parametrize("credit", ["Credit...Ann Lee", "Courtesy of Ann Lee", "(Courtesy of Ann Lee)"])
def test_a_credit_needs_no_colon(credit):
    inside = f"<figure>{DAWN_PHOTO}<figcaption>{DAWN} {credit}</figcaption></figure>"
    assert photos(article(inside)) == [("/dawn.jpg", DAWN, "Ann Lee")]


@pytest.mark.parametrize(
    ("image", "names"),
    [
        ('<img srcset="/s.jpg 320w, /m.jpg 640w, /l.jpg 960w, /x.jpg 2000w, /o.jpg 7000w">', "lxmo"),
        ('<img src="/m.jpg" srcset="/o.jpg 7000w">', "mo"),
        ('<picture><source type="image/jxl" srcset="/x 900w"><img src="/m.jpg"></picture>', "m"),
        ('<img src="/m.jpg" srcset="/x.heic 900w, /m.jpg 600w">', "m"),
    ],
)
def test_the_smallest_readable_image_that_fills_a_thumbnail_comes_first(image, names):
    [photo] = read(article(image)).images
    assert [photo.url, *photo.fallbacks] == [f"https://news.example/{name}.jpg" for name in names]


@pytest.mark.parametrize(
    "opening",
    [
        '<figure itemscope itemtype="https://schema.org/ImageObject" itemid="/a.jpg"><span>Image</span>',
        '<figure><meta itemprop="contentUrl" content="/a.jpg">',
        '<figure><div data-src="/a.jpg"></div>',
        '<figure><picture><source srcset="/a.jpg 900w"></picture>',
    ],
)
def test_a_figure_needs_no_img(opening):
    credit = '<span itemprop="copyrightHolder"><span>Credit</span><span>Ida Voss</span></span>'
    markup = f"{opening}<figcaption><span>{CAPTION}</span>{credit}</figcaption></figure>"
    assert photos(article(markup)) == [("/a.jpg", CAPTION, "Ida Voss")]


@pytest.mark.parametrize(
    ("inside", "credit"),
    [
        (f'{IMG}<p class="x7">{CAPTION}</p>', ""),
        (f'<p>{IMG}</p><p style="text-align: center">{CAPTION}</p>', ""),
        (f"{IMG}<div>{CAPTION}</div>", ""),
        (f"{IMG}<p>{CAPTION} Photo: Ida Voss</p>", "Ida Voss"),
        (f"<div>{IMG}<div>Photo: Ida Voss</div><div>{CAPTION}</div></div>", "Ida Voss"),
        (f'<div>{IMG}<div class="description">{CAPTION}</div></div>', ""),
    ],
)
def test_a_caption_is_known_by_its_place_and_form(inside, credit):
    assert photos(article(inside)) == [("/a.jpg", CAPTION, credit)]
    assert read(article(inside)).text.splitlines() == PARAGRAPHS


def test_an_ordinary_paragraph_under_a_photo_is_no_caption():
    assert photos(article(f"{IMG}<p>{CAPTION}</p>")) == [("/a.jpg", "", "")]


@pytest.mark.parametrize(
    ("line", "caption", "credit"),
    [
        ("(The Marrow Courier)", "", "The Marrow Courier"),
        ("von Ida Voss", "", "Ida Voss"),
        ("The Example", "", "The Example"),
        ("Audio: The ferry is back (2 min)", "", ""),
        ("By noon the quay was full", "By noon the quay was full", ""),
        ("Video shows the ramp giving way", "Video shows the ramp giving way", ""),
    ],
)
def test_a_credit_or_a_label_is_no_caption(line, caption, credit):
    head = '<meta property="og:site_name" content="The Example">'
    markup = article(f"<figure>{IMG}<figcaption>{line}</figcaption></figure>", head)
    assert photos(markup) == [("/a.jpg", caption, credit)]


def test_a_gallery_below_the_text_gives_its_captioned_photos():
    slides = "".join(
        f'<figure class="slide-prev"><img src="/{n}.jpg"><figcaption>Crossing {n}</figcaption></figure>'
        for n in range(8)
    )
    gallery = f'<section>{slides}<figure><img src="/bare.jpg"></figure></section>'
    markup = page(f"<article><h1>{TITLE}</h1><div>{BODY}</div>{gallery}</article>")
    assert photos(markup) == [(f"/{n}.jpg", f"Crossing {n}", "") for n in range(8)]
