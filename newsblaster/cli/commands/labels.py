"""`labels` reviews readers' suggestions, and imports the editor's labels."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from newsblaster import labelling
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import count, print_rows, say
from newsblaster.errors import InputError
from newsblaster.labelling.conflicts import describe, find_conflicts
from newsblaster.labelling.review import Acceptance
from newsblaster.store import effective_labels, items, labels, regrouping
from newsblaster.store.archive import Archive
from newsblaster.store.sites import open_site
from pipeline.classify.records import Task

app = typer.Typer(invoke_without_command=True)

SuggestionIds = Annotated[
    list[int] | None, typer.Argument(metavar="[ID]...", help="As `labels list` shows them.")
]
AllPending = Annotated[bool, typer.Option("--all", help="Every pending suggestion.")]


@app.callback()
def _list_by_default(context: typer.Context, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    context.default_map = {
        command: {"config_file": config_file} for command in ("list", "accept", "reject", "import")
    }
    if context.invoked_subcommand is None:
        list_pending(config_file)


@app.command("list")
def list_pending(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Print the pending suggestions, each with its item's headline or caption and present label."""
    with open_site(config_file) as (config, archive):
        pending = list(labels.get_all(archive, "pending"))
        conflicts = find_conflicts(archive, config.tasks, pending)
        for label in pending:
            about = items.get_preview(archive, label.item).words
            present = effective_labels.get(archive, label.item, label.task)
            row = asdict(label) | {"about": about, "present": present and present.label}
            row["contradicts"] = own._asdict() if (own := conflicts.get(label.id)) else None
            if label.task in regrouping.TASKS:
                row["story"] = items.get_preview(archive, label.label).words
            print_rows([row])
    say(f"{count(len(pending), 'suggestion')} pending.")


@app.command()
def accept(
    ids: SuggestionIds = None,
    all_pending: AllPending = False,
    overrule: Annotated[
        bool, typer.Option("--overrule", help="With --all, even those that contradict your own labels.")
    ] = False,
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Accept suggestions. The next run shows them, and learns from them."""
    with open_site(config_file) as (config, archive):
        chosen = _choose(archive, ids, all_pending)
        outcome = labelling.accept_suggestions(archive, config.tasks, chosen, overrule=overrule or bool(ids))
    _report(config.tasks, outcome)


@app.command()
def reject(
    ids: SuggestionIds = None, all_pending: AllPending = False, config_file: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Reject suggestions, or hand back labels that were accepted."""
    with open_site(config_file) as (config, archive):
        chosen = _choose(archive, ids, all_pending)
        labelling.reject_suggestions(archive, config.tasks, chosen)
    say(f"Rejected {count(len(chosen), 'suggestion')}.")


@app.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(help="CSV or JSON Lines with the columns item, task and label.")],
    config_file: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Import the editor's own labels as accepted. A file with a wrong row changes nothing.

    A row with "yes" in a column named remove hands its label back to the model.
    """
    with open_site(config_file) as (config, archive):
        done = labelling.import_labels(archive, config.tasks, file)
    removed = f" Removed {count(done.removed, 'label')}." if done.removed else ""
    rest = f" {count(done.unchanged, 'row')} changed nothing." if done.unchanged else ""
    say(f"Imported {count(done.added, 'label')}.{removed}{rest}")


def _choose(archive: Archive, ids: list[int] | None, all_pending: bool) -> set[int]:
    if all_pending == bool(ids):
        raise InputError("Give either the ids of suggestions, or --all.")
    return set(ids or labels.get_pending_ids(archive))


def _report(tasks: Mapping[str, Task], outcome: Acceptance) -> None:
    say(f"Accepted {count(len(outcome.accepted), 'suggestion')}.")
    if outcome.outvoted:
        say(f"Rejected {count(len(outcome.outvoted), 'outvoted rival')}.")
    for verb, found in ("replaced", outcome.overruled), ("contradicts", outcome.conflicts):
        for number, own in sorted(found.items()):
            say(f"Suggestion {number} {verb} your label for {own.item}, {': '.join(describe(tasks, own))}.")
    if outcome.conflicts:
        say(
            f"Left {count(len(outcome.conflicts), 'suggestion')} pending, so that your labels stand. "
            "To replace yours, accept by id, or add --overrule."
        )
    if outcome.obsolete:
        say(f"Left {count(len(outcome.obsolete), 'suggestion')} pending whose category is gone.")
