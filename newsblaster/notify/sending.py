"""Hands a message to Apprise, in the format and at the length that the service takes."""

import logging
import re
from http import HTTPStatus

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, NotifyType
from apprise.conversion import convert_between

from newsblaster.config.notify import Destination
from newsblaster.errors import NewsblasterError
from newsblaster.notify.formatting import to_html, to_inert_text, to_one_line, to_text
from newsblaster.notify.message import Message
from newsblaster.site.quotes import shorten

TIMEOUT_SECONDS = 60
TITLE_MARKUP_LENGTH = 16  # that Apprise adds where it puts the title into the body
# Apprise's words may quote a token or a server's echo of it, so they only choose among these.
CAUSES = {
    r"certificate|ssl|starttls": "no secure connection could be made",
    r"\(53[045],|authenticat": "the server did not accept the user name and password",
    r"connection refused": "the connection was refused",
    r"name or service|resolve|name resolution|nodename": "the host name is not known",
    r"timed out": "the server did not answer in time",
    r"\(5\d\d,": "the mail server refused the message",
    r"\(4\d\d,": "the mail server asked to try again later",
}

for library in "apprise", "urllib3":  # their warnings quote URLs
    logging.getLogger(library).propagate = False
    logging.getLogger(library).addHandler(logging.NullHandler())
logging.getLogger("apprise").setLevel(logging.DEBUG)  # the level at which a result has the cause


def send(destination: Destination, message: Message, is_alert: bool = False) -> None:
    """Raises an error that holds no part of the destination's URL."""
    asset = AppriseAsset(app_id="Newsblaster", app_desc="Newsblaster", image_url_mask="", image_url_logo="")
    if (service := Apprise.instantiate(destination.url.reveal(), asset)) is None:
        raise NewsblasterError("Apprise does not know this kind of URL, or a part of it is missing or wrong.")
    title, body, body_format = fit(message, service)
    notify_type = NotifyType.FAILURE if is_alert else NotifyType.INFO
    with Apprise(service, asset).notify(
        body, title, notify_type, body_format, timeout=TIMEOUT_SECONDS, log_level=logging.DEBUG
    ) as result:
        if not result:
            log = "timed out" if result.timeout_count else "\n".join(entry.message for entry in result.logs())
            raise NewsblasterError(f"Sending failed: {_explain(log)}.")


def fit(message: Message, service: NotifyBase) -> tuple[str, str, NotifyFormat]:
    """Returns the title, and the longest body that the service takes as one message, with its format."""
    native = service.resolve_format()
    is_mail = native == NotifyFormat.HTML and service.title_maxlen > 0
    # Inert text is valid Markdown. Apprise's conversion would put backslashes into its URLs.
    body_format = native if is_mail or native == NotifyFormat.MARKDOWN else NotifyFormat.TEXT
    title = (to_one_line if is_mail else to_inert_text)(message.title)
    title = shorten(title, service.title_maxlen or service.body_maxlen // 3)
    shares_limit = service.title_maxlen <= 0 or service.overflow_amalgamate_title
    room = service.body_maxlen - shares_limit * (len(title.encode()) + TITLE_MARKUP_LENGTH)
    for version in message.shorter_versions():
        body = to_html(version) if is_mail else to_text(version)
        if 0 < service.body_max_line_count <= body.count("\n"):
            body = to_one_line(body)
        converted = convert_between(body_format, native, body)  # type: ignore[no-untyped-call]
        if len(converted.encode()) <= room:  # some services count bytes
            break
    return title, body, body_format


def _explain(log: str) -> str:
    for status in HTTPStatus:
        if re.search(rf"error[=: ]+{status.value}\b", log, re.IGNORECASE):
            return f"the service answered {status.value} {status.phrase}"
    failures = "\n".join(re.findall(r"^timed out|Exception: .*", log))
    causes = (cause for pattern, cause in CAUSES.items() if re.search(pattern, failures, re.IGNORECASE))
    return next(causes, "the service could not be reached, or refused the message")
