"""Commands for the models: training them, going back to an earlier one, and the editor's rules."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from newsblaster.cli.archive import opened, working
from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile, TaskName
from newsblaster.cli.runs import run_and_report
from newsblaster.cli.terminal import print_rows, print_table, say
from newsblaster.errors import InputError

app = typer.Typer()
models_app = typer.Typer(help="List the models, or go back to an earlier one.", no_args_is_help=True)
rules_app = typer.Typer(help="List, add and strike the words that decide a label.", no_args_is_help=True)
app.add_typer(models_app, name="models")
app.add_typer(rules_app, name="rules")

Word = Annotated[str, typer.Argument(metavar="WORD", help="A word, or a phrase in quotes.")]


@app.command()
def train(
    everything: Annotated[
        bool, typer.Option("--all", help="Refile the whole archive, not only its latest part.")
    ] = False,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Learn from new labels and publish, as every run does."""
    from newsblaster.store import classification_queue

    with opened(config) as (settings, archive):
        for subject in classification_queue.NEWEST_FIRST if everything else ():
            classification_queue.requeue(archive, subject, everything=True)
    run_and_report(settings, "train")


@models_app.command("list")
def list_models(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Show each task's models, with their accuracy in cross-validation."""
    from newsblaster.store import models

    with opened(config) as (_, archive):
        history = sorted(models.get_history(archive), key=lambda model: model.task)
    rows = [
        (
            *(model.id, model.task, model.created[:10], model.method, model.label_count),
            f"{model.report['accuracy']:.1%}" if model.report else "",
            "in use" if model.in_use else "" if model.adopted else "did worse",
        )
        for model in history
    ]
    print_table([("ID", "Task", "Trained", "Method", "Labels", "Accuracy", ""), *rows])


@models_app.command()
def restore(
    number: Annotated[int, typer.Argument(metavar="ID")], config: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Use an earlier model, until new labels give one that is no worse."""
    from newsblaster.store import classification_queue, models

    with opened(config) as (settings, archive), archive.transaction():
        tasks = {model.id: settings.tasks.get(model.task) for model in models.get_history(archive)}
        if (task := tasks.get(number)) is None:
            raise InputError(f"No task has a model {number}. `newsblaster models list` shows them.")
        models.set_in_use(archive, number)
        classification_queue.requeue(archive, task.subject)
    say(f"Model {number} is in use for {task.id}. The next run, or `newsblaster train`, refiles with it.")


@rules_app.command("list")
def list_rules(task: TaskName, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Print your rules, and those that your labels bear out."""
    from newsblaster.config.tasks import require_task
    from newsblaster.stages.train import list_rules

    with working(config) as context:
        found = list_rules(context, require_task(context.config.tasks, task))
    print_rows(asdict(rule) | {"in_force": in_force} for rule, in_force in found)


@rules_app.command()
def add(word: Word, label: str, task: TaskName, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Let a word decide for a label, whatever the model says."""
    _put_rule(config, task, word, label)


@rules_app.command()
def strike(word: Word, task: TaskName, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Keep a word from deciding."""
    _put_rule(config, task, word, None)


def _put_rule(config: Path, task_name: str, typed: str, label: str | None) -> None:
    from newsblaster.config.tasks import require_label, require_task
    from newsblaster.store import rules
    from pipeline.text.tokens import tokenize

    if not (word := " ".join(tokenize(typed))):
        raise InputError(f'"{typed}" has no word in it.')
    with opened(config) as (settings, archive):
        task = require_task(settings.tasks, task_name)
        rules.save(archive, task.id, word, None if label is None else require_label(task, label))
    say(f'From the next run, "{word}" decides {"nothing" if label is None else f"for {label}"}.')
