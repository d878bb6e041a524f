"""The editor's work, in a browser, against `serve`."""

import shutil
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.commands import Installation

PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
VIEWS = "", "label", "label?task=politics", "label?task=section", "models", "sources", "runs", "labels"


@pytest.fixture(scope="module")
def served(browser, built_demo, tmp_path_factory):
    demo = Installation(shutil.copytree(built_demo.folder, tmp_path_factory.mktemp("desk") / "site"))
    with demo.serving() as server:
        yield SimpleNamespace(demo=demo, url=server.url, link=server.wait_for(r"signs in at (\S+)")[1])


def suggest(page, served, story, name):
    page.goto(f"{served.url}/story/{story}.html")
    page.get_by_text("Suggest a label").first.click()
    page.get_by_role("button", name=name, exact=True).click()


def await_section(page, served, story, holds):
    """Reloads the story's page until the server has published it anew."""
    for _ in range(150):
        page.goto(f"{served.url}/story/{story}.html")
        if holds(page.locator("[data-task=section] .verdict").inner_text()):
            return
        page.wait_for_timeout(100)
    pytest.fail("the label on the page did not change")


def offered(page):
    return page.locator("[data-item]").get_attribute("data-item")


def press(page, key):
    """Gives the item that is offered next."""
    before = offered(page)
    page.keyboard.press(key)
    page.wait_for_selector(f"[data-item]:not([data-item='{before}'])")
    return offered(page)


def assert_sound(page):
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    violations = Axe().run(page).response["violations"]
    assert not [(found["id"], found["nodes"][0]["html"]) for found in violations], page.url


def test_from_a_readers_suggestion_to_a_retrained_model(new_page, served):
    reader, editor = new_page(), new_page()
    for story in 1, 2:
        suggest(reader, served, story, "Entertainment")
        expect(reader.locator(".answer").first).to_contain_text("The editor will look")

    editor.goto(served.link)
    assert editor.url == f"{served.url}/desk/"
    expect(editor.get_by_role("button", name="Accept selected")).to_be_disabled()
    editor.get_by_label("Select all").check()
    assert_sound(editor)
    editor.get_by_role("button", name="Accept selected").click()
    expect(editor.locator(".done")).to_contain_text("Accepted 2 suggestions.")
    await_section(reader, served, 1, lambda text: "Entertainment" in text and "Set by the editor" in text)
    editor.wait_for_load_state()
    editor.keyboard.press("u")
    expect(editor.locator(".suggestion")).to_have_count(2)
    await_section(reader, served, 1, lambda text: "Set by the editor" not in text)

    editor.get_by_role("link", name="Label", exact=True).press("Enter")
    editor.wait_for_url("**/label")  # and so for its script
    first = offered(editor)
    second = press(editor, "4")
    third = press(editor, "s")
    press(editor, "1")
    assert [press(editor, "u"), press(editor, "u"), press(editor, "4")] == [third, first, second]
    labelled = [first, second, press(editor, "4"), press(editor, "4")]
    press(editor, "4")
    assert_sound(editor)

    before = {row["id"]: row for row in served.demo.rows("export", "photos")}
    served.demo.call("build")
    after = {row["id"]: row for row in served.demo.rows("export", "photos")}
    assert {after[photo]["labels"]["event"] for photo in labelled} == {"crime"}
    assert any(after[photo] != before[photo] for photo in after.keys() - labelled)
    reader.goto(f"{served.url}/photo/{first}.html")
    expect(reader.locator("[data-task=event] .category")).to_have_text("Crime")
    editor.get_by_role("link", name="Models").click()
    expect(editor.get_by_text("cannot show its accuracy")).to_be_visible()
    assert_sound(editor)


def test_the_editors_label_on_the_site_counts_at_once(page, served):
    page.goto(served.link)
    suggest(page, served, 3, "Finance")
    expect(page.locator(".answer").first).to_contain_text("Filed under")
    await_section(page, served, 3, lambda text: "Finance" in text and "Set by the editor" in text)


def test_without_javascript(new_page, served, tmp_path):
    page = new_page(java_script_enabled=False)
    suggest(page, served, 4, "World")
    expect(page.locator("#suggested")).to_be_visible()
    page.goto(served.link)
    page.locator(".suggestion").last.get_by_role("button", name="Reject").click()
    page.locator(".done").get_by_role("button", name="Undo").click()
    expect(page.locator(".done")).to_contain_text("Took back 1 decision.")
    suggest(page, served, 4, "Sports")
    expect(page.locator("#accepted")).to_be_visible()

    page.goto(f"{served.url}/desk/label?task=setting")
    first = offered(page)
    page.get_by_role("button", name="Indoor").click()
    second = offered(page)
    page.get_by_role("link", name="Skip", exact=True).click()
    assert len({first, second, offered(page)}) == 3
    page.get_by_role("button", name="Undo").click()
    assert offered(page) == first

    page.get_by_role("link", name="Import and export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    edited = download.value.path().read_bytes().replace(b"\n4,section,sports", b"\n4,section,finance")
    (tmp_path / "edited.csv").write_bytes(edited)
    page.get_by_label("File of labels").set_input_files(tmp_path / "edited.csv")
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".done")).to_contain_text("Imported 1 label.")


def test_a_label_that_cannot_be_sent_says_so(new_page, served):
    page = new_page(expected_error="net::ERR")
    page.goto(served.link)
    page.goto(f"{served.url}/desk/label")
    page.context.set_offline(True)
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("not saved")


def test_every_view_fits_a_phone_and_passes_axe(new_page, served):
    page = new_page(**PHONE)
    page.goto(served.link)
    for view in VIEWS:
        page.goto(f"{served.url}/desk/{view}")
        assert_sound(page)


def test_a_readers_merge_and_split_reach_the_site_once_accepted(new_page, served):
    def await_articles(number):
        for _ in range(300):
            reader.goto(f"{served.url}/story/3.html")
            if articles.count() == number:
                return
            reader.wait_for_timeout(100)
        pytest.fail("the story's articles did not change")

    def accept(words):
        editor.goto(served.link)
        editor.locator(".suggestion", has_text=words).get_by_role("button", name="Accept").click()

    reader, editor = new_page(), new_page()
    articles = reader.locator("form:has([value=genre]) option[value^=a]")
    total = 0
    for story in 3, 4:
        reader.goto(f"{served.url}/story/{story}.html")
        total += articles.count()
    reader.get_by_text("This is the same as another story").click()
    reader.get_by_label("Its address or number").fill(f"{served.url}/story/3.html")
    reader.get_by_role("button", name="Merge").click()
    expect(reader.locator(".corrections .answer")).to_contain_text("Thank you")
    accept("Merge with")
    await_articles(total)
    reader.goto(f"{served.url}/story/4.html")
    reader.wait_for_url("**/story/3.html")

    plain = new_page(java_script_enabled=False)
    plain.goto(reader.url)
    plain.get_by_text("An article does not belong here").click()
    plain.get_by_role("combobox", name="Which article?").select_option(index=1)
    plain.get_by_role("button", name="Take it out").click()
    expect(plain.locator("#suggested")).to_be_visible()
    accept("Take out of")
    await_articles(total - 1)
