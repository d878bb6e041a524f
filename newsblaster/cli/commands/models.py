"""`models` lists the trained models, and restores an earlier one."""

from typing import Annotated

import typer

from newsblaster.cli.options import DEFAULT_CONFIG, ConfigFile
from newsblaster.cli.terminal import print_table, say
from newsblaster.errors import InputError
from newsblaster.store import classification_queue, models
from newsblaster.store.sites import open_site

app = typer.Typer(no_args_is_help=True)


@app.command("list")
def list_models(config_file: ConfigFile = DEFAULT_CONFIG) -> None:
    """Show each task's models, with their accuracy in cross-validation."""
    with open_site(config_file) as (_, archive):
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


@app.command()
def restore(
    number: Annotated[int, typer.Argument(metavar="ID")], config_file: ConfigFile = DEFAULT_CONFIG
) -> None:
    """Use an earlier model until new labels give one that is no worse."""
    with open_site(config_file) as (config, archive), archive.transaction():
        tasks = {model.id: config.tasks.get(model.task) for model in models.get_history(archive)}
        if (task := tasks.get(number)) is None:
            raise InputError(f"No task has a model {number}. `newsblaster models list` shows them.")
        models.set_in_use(archive, number)
        classification_queue.requeue(archive, task.subject)
    say(
        f"Model {number} is in use for {task.id}. The next run, or `newsblaster train`, reclassifies with it."
    )
