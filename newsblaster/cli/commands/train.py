"""`train` learns from new labels and publishes."""

from typing import Annotated

import typer

from newsblaster.cli.commands.run import run_and_report
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.store import classification_queue
from newsblaster.store.sites import open_site


def train(
    everything: Annotated[
        bool, typer.Option("--all", help="Reclassify the whole archive, not only its latest items.")
    ] = False,
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    with open_site(config_file) as (config, archive):
        for subject in classification_queue.NEWEST_FIRST if everything else ():
            classification_queue.requeue(archive, subject, everything=True)
    run_and_report(config, "train")
