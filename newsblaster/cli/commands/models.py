"""`models` lists the trained models, decides on one that is held back, and restores an earlier one."""

from typing import Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import print_table, say
from newsblaster.stages import model_review
from newsblaster.stages.model_outcomes import format_outcome
from newsblaster.store import models
from newsblaster.store.sites import open_site

ModelId = Annotated[int, typer.Argument(metavar="ID")]

app = typer.Typer(no_args_is_help=True)


@app.command("list")
def list_models(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Show each task's models, with their accuracy where the labels can show it."""
    with open_site(config_file) as (config, archive):
        history = sorted(models.get_history(archive), key=lambda model: model.task)
        waiting = [
            f"{model.task}: {format_outcome(archive, model, config.tasks[model.task])}"
            for model in history
            if model.is_waiting and model.task in config.tasks
        ]
    rows = [
        (
            *(model.id, model.task, model.created[:10], model.method, model.label_count),
            "" if model.accuracy is None else f"{model.accuracy:.1%}",
            model.status,
        )
        for model in history
    ]
    print_table([("ID", "Task", "Trained", "Method", "Labels", "Accuracy", ""), *rows])
    for line in "\n".join(waiting).splitlines():
        say(line)


@app.command()
def approve(number: ModelId, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Use a model that was held back for a sweeping change."""
    with open_site(config_file) as (config, archive):
        task = model_review.approve_model(archive, config.tasks, number)
    _say_in_use(number, task.id)


@app.command()
def decline(number: ModelId, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Refuse a model that was held back, and stop learning from the labels behind its change."""
    with open_site(config_file) as (config, archive):
        model_review.decline_model(archive, config.tasks, number)
    say(f"Model {number} is declined. The labels behind it hold for their items, but teach no model.")


@app.command()
def restore(number: ModelId, config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Use an earlier model until new labels give one that is no worse."""
    with open_site(config_file) as (config, archive):
        task = model_review.restore_model(archive, config.tasks, number)
    _say_in_use(number, task.id)


def _say_in_use(number: int, task: str) -> None:
    say(f"Model {number} is in use for {task}. The next run, or `newsblaster train`, reclassifies with it.")
