import re

import pytest
from apprise import Apprise
from apprise.conversion import convert_between
from hypothesis import given, settings
from hypothesis import strategies as st

from newsblaster.notify.formatting import to_inert_text, to_inert_url
from newsblaster.notify.message import Group, Item, Message
from newsblaster.notify.sending import fit

MARKUP = [
    "@everyone",
    "<!channel>",
    "<@1>",
    "[a](b)",
    "**",
    "__",
    "`",
    "||",
    "# ",
    "> ",
    "&lt;",
    "\n",
    "a",
    " ",
]
# These are only parsed, for their formats and limits. Nothing is sent.
SERVICES = [
    "mailto://me:secret@localhost?from=a@example.test",
    "ntfy://localhost/topic",
    "tgram://123456789:abcdefg_hijklmnop/1",
    f"discord://{'1' * 24}/{'a' * 64}",
    f"pover://{'u' * 30}@{'a' * 30}",
    "rocket://me:secret@localhost/#news",
    "mastodon://token@localhost",
    f"twilio://AC{'a' * 32}:{'b' * 32}@15551234567/15551234568",
]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(MARKUP) | st.text(max_size=3)).map("".join))
def test_crawled_text_formats_nothing_and_mentions_nobody(text):
    for inert in to_inert_text(text), to_inert_url(f"http://a.test/{text}").replace("_", ""):
        assert not re.search(r"@\w|[<>\[\]*`|\n]|(?<!\w)_|^#", inert)


def test_ordinary_text_is_left_alone():
    headline = "AT&T's 3.5% rise (again): snake_case, “Ünï” #1 — 東京"
    assert to_inert_text(headline) == headline
    assert to_inert_url("javascript:alert(1)") == ""


@pytest.mark.parametrize("url", SERVICES, ids=lambda url: url.partition(":")[0])
def test_a_long_digest_fits_each_service(url):
    def items(count):
        return [
            Item(f"Überschrift {n} " * 5, "Gazette", f"http://a.test/{n}", "Satz " * 50) for n in range(count)
        ]

    message = Message("News", [Group("Top", items(50)), Group("Graz", items(2))])
    service = Apprise.instantiate(url)
    _, body, body_format = fit(message, service)
    assert len(convert_between(body_format, service.resolve_format(), body).encode()) <= service.body_maxlen
    assert "Überschrift 0" in body
    assert "http://a.test/0" in body
    assert ("Graz" in body) == (service.body_maxlen > 160)
    shown = len(re.findall(r"\(Gazette\)", body))
    assert shown == 52 or f"And {52 - shown} more." in body
