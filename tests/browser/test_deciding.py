"""The desk makes no label that the editor did not mean, and says only what is true."""

import shutil
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from newsblaster import labelling
from newsblaster.config import load_config
from newsblaster.labelling import ProposedLabel
from newsblaster.server.guards import MAX_UPLOAD_BYTES
from newsblaster.store import exports, labels
from newsblaster.store.archive import open_archive
from tests.commands import Installation


@pytest.fixture(scope="module")
def served(browser, built_demo, tmp_path_factory):
    demo = Installation(shutil.copytree(built_demo.folder, tmp_path_factory.mktemp("deciding") / "site"))
    config = load_config(demo.folder / "config.toml")
    with demo.serving() as server, open_archive(config.data) as archive:
        yield SimpleNamespace(
            url=server.url,
            link=server.wait_for(r"signs in at (\S+)")[1],
            archive=archive,
            tasks=config.tasks,
            photos=list(exports.export_photos(archive)),
        )


@pytest.fixture
def stored(served):
    """Gives the stored labels as (label, status, votes). A test begins with none."""
    labelling.undo_decisions(served.archive, served.tasks, "0/9")
    served.archive.db.execute("DELETE FROM labels")
    return lambda: [(label.label, label.status, label.votes) for label in labels.get_all(served.archive)]


def click_again(page, control, until):
    """Double-clicks slowly enough for the second click to land on the next page."""
    control.hover()
    page.mouse.down()
    page.mouse.up()
    until.wait_for()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


@pytest.mark.parametrize("scripts", [True, False])
def test_a_double_click_decides_once_and_keeps_its_undo(new_page, served, stored, scripts):
    page = new_page(java_script_enabled=scripts)
    for photo in served.photos[:14]:
        labels.suggest(served.archive, photo["id"], "setting", "indoor")
    page.goto(served.link)
    row = page.locator("#row-10")
    for verb in "Accept", "Reject":
        receipt = page.locator(".done", has_text=f"{verb}ed 1 suggestion.")
        click_again(page, row.get_by_role("button", name=verb), receipt)
        expect(receipt.get_by_role("button", name="Undo")).to_be_in_viewport()
        expect(row).to_be_in_viewport()
    page.set_viewport_size({"width": 1280, "height": 1600})  # so that no scrolling moves the second click
    page.goto(f"{served.url}/desk/label")
    click_again(page, page.get_by_role("button", name="Crime"), page.locator("#latest"))
    page.get_by_role("link", name="Skip", exact=True).click()  # waits for any second label
    assert [found for found in stored() if found[1] != "pending"] == [
        ("indoor", "accepted", 1),
        ("indoor", "rejected", 1),
        ("crime", "accepted", 0),
    ]


def test_the_editors_labels_stand_until_replaced_one_by_one(page, served, stored):
    def outcome(name):
        return page.locator(".brief li", has=page.get_by_text(name, exact=True)).locator(".outcome")

    first, second = (photo["id"] for photo in served.photos[:2])
    labels.suggest(served.archive, first, "disaster", "wreckage")
    page.goto(served.link)
    labelling.add_editor_labels(served.archive, served.tasks, [ProposedLabel(first, "event", "crime")])
    labels.suggest(served.archive, second, "setting", "indoor", votes=2)
    labels.suggest(served.archive, second, "setting", "outdoor")
    labels.suggest(served.archive, second, "event", "weather")
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.locator(".done")).to_have_text("Left 1 suggestion that contradicts your label.")
    expect(page.get_by_text("Contradicts your label, Event: Crime.")).to_be_visible()

    page.get_by_role("button", name="Accept 2 of 4").click()
    expect(page.locator(".done")).to_contain_text(
        "Accepted 1 suggestion. Rejected 1 outvoted rival. Left 1 suggestion that contradicts your label. "
        "Left 1 suggestion whose category is gone."
    )
    expect(outcome("Outdoor")).to_have_text("rejected")
    expect(outcome("Crime")).to_have_text("yours")
    page.get_by_role("button", name="Replace mine").click()
    expect(outcome("Crime")).to_have_text("replaced")

    with_receipt = page.url
    page.keyboard.press("u")
    expect(outcome("Crime")).to_have_text("yours")
    page.goto(with_receipt)
    expect(page.locator(".done")).to_have_count(0)


def test_a_slow_save_keeps_its_undo_and_a_hung_one_ends(new_page, served, stored):
    page, held = new_page(viewport={"width": 390, "height": 664}), []
    page.goto(served.link)
    page.goto(f"{served.url}/desk/label")
    expect(page.locator(".specimen h2")).to_be_in_viewport(ratio=1)
    page.route("**/label?*", held.append, times=1)
    with page.expect_request("**/label?*"):
        page.keyboard.press("1")
    page.keyboard.press("u")
    with page.expect_response("**/unlabel?*"):
        held.pop().continue_()
    expect(page.locator("#desk")).not_to_have_attribute("aria-busy", "true")
    assert not stored()

    page.evaluate(
        "{ const { timeout } = AbortSignal; AbortSignal.timeout = () => timeout.call(AbortSignal, 50); }"
    )
    page.route("**/label?*", held.append)
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    held.pop().abort()


def test_a_reader_has_one_vote_and_the_editor_a_way_to_the_desk(new_page, served, stored):
    def choose(page, answer):
        label = page.locator("[data-task=event]")
        label.get_by_text("Suggest a label").click()
        with page.expect_response("**/suggest"):
            label.get_by_role("button", name="Crime").click()
        expect(page.get_by_text(answer).locator("visible=true")).to_be_visible()

    photo = next(photo["id"] for photo in served.photos if "disaster" in photo["labels"])
    plain, other, page = new_page(java_script_enabled=False), new_page(), new_page()
    for reader, presses in (plain, 2), (other, 1), (page, 2):
        for _ in range(presses):
            reader.goto(f"{served.url}/photo/{photo}.html")
            choose(reader, "Thank you")
    assert stored() == [("crime", "pending", 3)]
    expect(page.get_by_role("link", name="Desk")).to_have_count(0)

    page.goto(served.link)
    page.goto(f"{served.url}/photo/{photo}.html")
    expect(page.locator("[data-task=disaster]")).to_be_visible()
    choose(page, "Filed under")
    expect(page.locator("[data-task=disaster]")).to_have_count(0)
    page.get_by_role("link", name="Desk").click()
    expect(page).to_have_url(f"{served.url}/desk/")


def test_labels_are_imported_once_and_handed_back_with_an_undo(new_page, served, stored, tmp_path):
    page = new_page(expected_error="413")
    receipt, rows = page.locator(".done"), page.locator(".in-force li")

    def choose(content):
        (file := tmp_path / "mine.csv").write_text(content)
        page.get_by_label("File of labels").set_input_files(file)
        return page.get_by_role("button", name="Import", exact=True)

    page.goto(served.link)
    page.get_by_role("link", name="Import and export").click()
    content = "item,task,label\n" + "".join(f"{story},section,sports\n" for story in range(1, 16))
    choose(content).dblclick()
    expect(receipt).to_contain_text("Imported 15 labels.")
    first = page.url
    with page.expect_navigation():
        choose(content).click()
    assert page.url == first
    expect(receipt.get_by_role("button", name="Undo")).to_be_visible()

    choose(" " * (MAX_UPLOAD_BYTES + 1)).click()
    expect(page.get_by_role("alert")).to_contain_text("over the limit of 20 MB")

    page.get_by_role("link", name="Labels in force").click()
    page.get_by_label("Task and label").select_option("section/sports")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**/in-force?*")
    following = rows.nth(11).locator("a").inner_text()
    rows.nth(10).get_by_role("button", name="Hand back").dblclick()
    expect(receipt).to_contain_text("Handed 1 label back")
    expect(rows).to_have_count(14)
    expect(rows.filter(has_text=following)).to_be_in_viewport()
    expect(receipt).to_be_in_viewport()
    assert not Axe().run(page).response["violations"]

    page.get_by_label("Words").press("u")  # which is typed, and undoes nothing
    expect(page.get_by_label("Words")).to_have_value("u")
    receipt.get_by_role("button", name="Undo").click()
    expect(rows).to_have_count(15)
    expect(page.get_by_label("Task and label")).to_have_value("section/sports")

    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Hand back selected").click()
    expect(page.get_by_role("heading", name="No label is in force")).to_be_visible()
