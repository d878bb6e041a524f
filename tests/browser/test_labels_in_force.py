"""Importing labels and handing them back, in a browser, against `serve`."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from newsblaster.server.guards import MAX_UPLOAD_BYTES


def test_labels_are_imported_once_and_handed_back_with_an_undo(new_page, demo, tmp_path):
    page = new_page(expected_error="413")
    receipt, rows = page.locator(".done"), page.locator(".in-force li")

    def choose(content):
        (file := tmp_path / "mine.csv").write_text(content)
        page.get_by_label("File of labels").set_input_files(file)
        return page.get_by_role("button", name="Import", exact=True)

    with demo.serving() as server:
        page.goto(server.wait_for(r"signs in at (\S+)")[1])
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
        page.close()  # before the server stops, or a late request for the icon fails
