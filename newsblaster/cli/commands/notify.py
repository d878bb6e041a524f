"""`notify` tries the destinations of digests and alerts."""

from pathlib import Path
from typing import Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import count, say
from newsblaster.config import load_config
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.notify.digest import load_digest
from newsblaster.notify.message import Group, Item, Message
from newsblaster.store.sites import open_site

TEST_TEXT = "This is a test. Digests and alerts will arrive here."


def notify(
    digest: Annotated[bool, typer.Option("--digest", help="Send the latest edition's digest.")] = False,
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    config = load_config(config_file)
    if not (destinations := config.notify.destinations):
        raise InputError(f'{config_file} names no destination. Add urls = ["..."] under [notify].')
    from newsblaster.notify.sending import send  # loads Apprise

    test = Message(config.site.title, [Group("", [Item(TEST_TEXT)])])
    message, failed = _write_digest(config_file) if digest else test, 0
    for destination in destinations:
        try:
            send(destination, message)
            say(f"{destination.label}: Sent.")
        except NewsblasterError as error:
            say(f"{destination.label}: {error}")
            failed += 1
    if failed:
        raise NewsblasterError(f"{failed} of {count(len(destinations), 'destination')} got no message.")


def _write_digest(config_file: Path) -> Message:
    with open_site(config_file) as (config, archive):
        digest = load_digest(config, archive)
    if not (message := digest and digest.write(sent={})):
        raise NewsblasterError(
            "There is no digest: the latest edition is unpublished, or has no story for one."
        )
    return message
