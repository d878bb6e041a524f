"""Writes a message as HTML or as plain text, such that no crawled text becomes markup."""

import re
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from newsblaster.notify.message import Item, Message
from newsblaster.site.templating import language_attributes

WORD_JOINER = "\u2060"  # invisible
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# Chat services read Markdown and mentions even in plain text, and no escape works in all of them.
LOOKALIKES = str.maketrans("<>*`~|[]\\", "‹›∗ˋ∼∣［］∖")
EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
BEFORE_JOINER = re.compile(
    r"@|&(?=#?\w+;)|^(?=[-+#=/!]|\d+[.)] )"
)  # a mention, an entity, a block or a command


def to_one_line(text: str) -> str:
    return " ".join(CONTROL_CHARACTER.sub(" ", text).split())


def to_inert_text(text: str) -> str:
    """Returns one line that looks like the text, but formats nothing and mentions nobody."""
    plain = EMPHASIS.sub("＿", to_one_line(text).translate(LOOKALIKES))
    return BEFORE_JOINER.sub(rf"\g<0>{WORD_JOINER}", plain)


def to_inert_url(url: str) -> str:
    return quote(url, safe="%/:?#&=+,;") if url.lower().startswith(("http://", "https://")) else ""


def to_text(message: Message) -> str:
    blocks = []
    for heading, items in message.groups:
        blocks += [heading and f"{to_inert_text(heading)}:", *map(_item_to_text, items)]
    blocks.append(f"{message.footer} {message.url}".strip())
    return "\n\n".join(filter(None, blocks))


def _item_to_text(item: Item) -> str:
    def attributed(text: str, outlet: str) -> str:
        return to_inert_text(f"{text} ({outlet})" if text and outlet else text)

    lines = f"• {attributed(item.text, item.outlet)}", attributed(item.detail, item.detail_outlet)
    return "\n".join(filter(None, (*lines, to_inert_url(item.url))))


def to_html(message: Message) -> str:
    return _load_mail_template().render(message=message)


@cache
def _load_mail_template() -> Template:
    """The template is not among those that users override, as an alert may be about one of those."""
    templates = Environment(
        loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters |= {"line": to_one_line, "url": to_inert_url, "lang": language_attributes}
    return templates.get_template("mail.html")
