"""Commands for the editor's review of labels."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from newsblaster.cli.archive import opened
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import count, print_rows, say
from newsblaster.errors import InputError

app = typer.Typer(help="List, accept, reject and import labels.", invoke_without_command=True)

Numbers = Annotated[list[int] | None, typer.Argument(metavar="[ID]...", help="As `labels list` shows them.")]
Every = Annotated[bool, typer.Option("--all", help="Every pending suggestion.")]


@app.callback()
def _list_by_default(context: typer.Context, config: ConfigFile = DEFAULT_CONFIG) -> None:
    context.default_map = {command: {"config": config} for command in ("list", "accept", "reject", "import")}
    if context.invoked_subcommand is None:
        list_pending(config)


@app.command("list")
def list_pending(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Print the pending suggestions, each with its item's headline or caption and present label."""
    from newsblaster.store import effective_labels, items, labels

    with opened(config) as (_, archive):
        pending = list(labels.get_all(archive, "pending"))
        for label in pending:
            about = items.get_preview(archive, label.item).words
            present = effective_labels.get(archive, label.item, label.task)
            print_rows([asdict(label) | {"about": about, "present": present and present.label}])
    say(f"{count(len(pending), 'suggestion')} pending.")


@app.command()
def accept(numbers: Numbers = None, every: Every = False, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Accept suggestions. The next run shows them, and learns from them."""
    _decide(config, numbers, every, "accepted")


@app.command()
def reject(numbers: Numbers = None, every: Every = False, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Reject suggestions, or take back labels that were accepted."""
    _decide(config, numbers, every, "rejected")


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="CSV or JSON Lines with the columns item, task and label.")],
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Take the editor's own labels, as accepted. A file with a wrong row changes nothing."""
    from newsblaster import labelling
    from newsblaster.formats.rows import read_rows

    rows = read_rows(file, "item", "task", "label")
    with opened(config) as (settings, archive):
        claims = labelling.parse_label_rows(archive, settings.tasks, rows)
        taken = len(labelling.add_editor_labels(archive, settings.tasks, claims))
    rest = f" {len(rows) - taken:,} more were in force already, repeated, empty or not accepted." * (
        taken < len(rows)
    )
    say(f"Imported {count(taken, 'label')}.{rest}")


def _decide(
    config: Path, numbers: list[int] | None, every: bool, status: Literal["accepted", "rejected"]
) -> None:
    from newsblaster import labelling
    from newsblaster.store import labels

    if every == bool(numbers):
        raise InputError("Give either the ids of suggestions, or --all.")
    with opened(config) as (settings, archive):
        chosen = numbers or [label.id for label in labels.get_all(archive, "pending")]
        decided = labelling.decide_suggestions(archive, settings.tasks, chosen, status)
    say(f"{status.capitalize()} {count(decided, 'suggestion')}.")
