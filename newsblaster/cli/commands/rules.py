"""`rules` manages the words that decide a label."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from newsblaster.cli.context import open_context
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile, TaskName
from newsblaster.cli.terminal import print_rows, say
from newsblaster.config.tasks import require_label, require_task
from newsblaster.errors import InputError
from newsblaster.stages.fitting import list_rules
from newsblaster.store import rules
from newsblaster.store.sites import open_site
from pipeline.text.tokens import tokenize

app = typer.Typer(no_args_is_help=True)

Word = Annotated[str, typer.Argument(metavar="WORD", help="A word, or a phrase in quotes.")]


@app.command("list")
def print_rules(task: TaskName, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Print your rules, and the rules learned from your labels."""
    with open_context(config_file) as context:
        found = list_rules(context, require_task(context.config.tasks, task))
    print_rows(asdict(rule) | {"in_force": in_force} for rule, in_force in found)


@app.command()
def add(word: Word, label: str, task: TaskName, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Let a word decide for a label, whatever the model says."""
    _save_rule(config_file, task, word, label)


@app.command()
def strike(word: Word, task: TaskName, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Keep a word from deciding."""
    _save_rule(config_file, task, word, None)


def _save_rule(config_file: Path, task_name: str, typed: str, label: str | None) -> None:
    if not (word := " ".join(tokenize(typed))):
        raise InputError(f'"{typed}" has no word in it.')
    with open_site(config_file) as (config, archive):
        task = require_task(config.tasks, task_name)
        rules.save(archive, task.id, word, None if label is None else require_label(task, label))
    say(f'From the next run, "{word}" decides {"nothing" if label is None else f"for {label}"}.')
