"""The desk's forms that change the config."""

import re

from playwright.sync_api import expect

from newsblaster.config import load_config
from newsblaster.server.backend import Backend
from tests.newsblaster.publisher import Publisher
from tests.serving import serving_in_thread


def test_a_double_click_makes_each_change_once(page, config, monkeypatch):
    monkeypatch.setattr(Backend, "_reclassify", lambda _: None)  # slow, and the server's tests run it

    def press(name, within=page):
        within.get_by_role("button", name=name, exact=True).dblclick()

    with serving_in_thread(config) as server, Publisher() as site:
        site.report("cup")
        page.goto(re.search(r"signs in at (\S+)", server.messages[-1])[1])
        page.get_by_role("link", name="Sources", exact=True).click()
        page.get_by_label("The address of a site").fill(site.url("/feed"))
        press("Try it")
        expect(page.locator(".findings")).to_contain_text("Rovers win the cup", timeout=30_000)
        page.get_by_label("The outlet’s name").fill("Cup Post")
        press("Add source")
        press("Pause", row := page.get_by_role("row", name="Cup Post"))
        expect(row.locator(".state")).to_have_text("Paused")

        page.goto(f"{server.url.rstrip('/')}/desk/categories?task=section")
        page.get_by_label("Name").fill("Space")
        page.get_by_label("What belongs in it").fill("Spaceflight, rockets, astronauts and astronomy.")
        press("Preview")
        expect(page.locator(".findings li").first).to_be_visible(timeout=60_000)
        press("Add category")
        expect(page.get_by_text("“Space” is added")).to_be_visible()
        page.close()  # or a late request would find the server gone

    edited = load_config(config.path)
    *others, added = edited.sources
    assert (others, added.name, added.paused) == (list(config.sources), "Cup Post", True)
    assert set(edited.tasks["section"].labels) - set(config.tasks["section"].labels) == {"space"}
