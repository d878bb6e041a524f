"""Suggesting a label, with a server and without."""

import re

from playwright.sync_api import expect

from newsblaster.site import paths


def suggest(scope, task, name):
    label = scope.locator(f"[data-task={task}]")
    label.get_by_text("Suggest a label").click()
    label.get_by_role("button", name=name).click()
    return label


def test_a_suggestion_shows_once_it_is_accepted_and_learned(new_page, demo):
    page, scriptless = new_page(), new_page(java_script_enabled=False)
    story = next(row["id"] for row in demo.rows("export", "stories") if row["section"] != "sports")
    with demo.serving() as server:
        page.goto(f"{server.url}/photos/event/disaster/index.html")
        page.locator(".tile > a").first.click()
        label = suggest(page.locator(".lightbox"), "event", "Crime")
        expect(label.get_by_role("status")).to_have_text("Thank you. The editor will look at “Crime”.")
        expect(label.locator(".category")).to_have_text("Disaster")
        photo = label.locator("[name=item]").input_value()

        scriptless.goto(f"{server.url}/{paths.story(story)}")
        suggest(scriptless, "section", "Sports")
        expect(scriptless).to_have_url(f"{server.url}/{paths.story(story)}#suggested")
        expect(scriptless.get_by_text("Thank you")).to_be_in_viewport()

        demo.call("labels", "accept", "--all")
        demo.call("build")
        page.goto(f"{server.url}/photos/event/crime/index.html")
        page.locator(f".tile > a[href*={photo}]").click()
        expect(page.locator("[data-task=event] .verdict")).to_have_text(
            re.compile(r"Crime\s+Set by the editor")
        )
        scriptless.reload()
        expect(scriptless.locator(".category")).to_have_text("Sports")


def test_each_answer_of_a_server_is_shown_in_place_and_so_is_none(new_page, site):
    page = new_page(expected_error="Failed to load resource")
    page.route(f"**/{paths.NO_SERVER}", lambda route: route.fulfill(content_type="text/css"))
    page.goto(f"{site}/story/1.html")
    answer = suggest(page, "section", "Finance").get_by_role("status")
    expect(answer).to_contain_text("was not saved")

    page.route("**/suggest", lambda route: route.fulfill(status=429, json={"error": "<b>Too many.</b>"}))
    page.keyboard.press("Enter")
    expect(answer).to_have_text("Not saved. <b>Too many.</b>")

    page.route("**/suggest", lambda route: route.fulfill(json={"status": "accepted"}))
    page.keyboard.press("Enter")
    expect(page.locator(".category")).to_have_text("Finance")
    expect(page.locator("[data-task=section] summary")).to_be_focused()


def test_a_static_host_says_that_it_takes_no_labels_even_without_scripts(new_page, site):
    page = new_page(java_script_enabled=False)
    page.goto(f"{site}/story/1.html")
    page.get_by_text("Suggest a label").click()
    expect(page.get_by_text("has no server behind it").first).to_be_visible()
    expect(page.locator(".suggest button:visible")).to_have_count(0)
