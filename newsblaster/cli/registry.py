"""The table of commands. A command's module is imported on first use, which keeps start-up fast."""

from collections import UserDict
from pkgutil import resolve_name
from typing import Any, NamedTuple

import typer
from typer.core import TyperCommand, TyperGroup


class CommandEntry(NamedTuple):
    target: str  # "module:name" in `newsblaster.cli.commands`, of a function or a Typer with subcommands
    help: str


COMMANDS = {
    "demo": CommandEntry(
        "demo:demo", "Build and serve a site of fictional news. It lives in ./newsblaster-demo."
    ),
    "init": CommandEntry("init:init", "Write a commented config with the default sources."),
    "serve": CommandEntry("serve:serve", "Serve the site, take label suggestions, and run the schedule."),
    "run": CommandEntry("run:run", "Crawl, analyze, learn from new labels, and publish."),
    "crawl": CommandEntry("run:crawl", "Fetch and encode new articles and photos, without publishing."),
    "build": CommandEntry("run:build", "Analyze and publish what has been fetched, without crawling."),
    "status": CommandEntry(
        "status:show_status", "Show the archive's size, the last run and each source's health."
    ),
    "notify": CommandEntry("notify:notify", "Send a test message to the destinations of digests and alerts."),
    "export": CommandEntry("export:export", "Print a part of the archive as JSON Lines or CSV."),
    "search": CommandEntry(
        "search:search",
        "Find photos, stories or articles by their words, and photos by description or example.",
    ),
    "backup": CommandEntry("backup:backup", "Copy the config and the archive, also while they are in use."),
    "import": CommandEntry(
        "import_warc:import_files", "Import articles and photos from WARC files, and publish."
    ),
    "extract": CommandEntry("extract:extract", "Print the text, date, authors and photos of article pages."),
    "cluster": CommandEntry(
        "cluster:cluster",
        "Group articles into stories. Rows have id, title, text, and optionally published and source.",
    ),
    "summarize": CommandEntry(
        "summarize:summarize",
        "Summarize stories in cited sentences. Rows have id and articles, or are articles with a story.",
    ),
    "names": CommandEntry(
        "names:names",
        "Find people, places and the country. Rows have id, and any of title, text and caption.",
    ),
    "classify": CommandEntry(
        "classify:classify",
        "Classify articles or photos. Rows have id and any of title, text, caption and image.",
    ),
    "annotate": CommandEntry(
        "annotate:annotate", "Give photos keywords, and name their regions. Rows have id and image."
    ),
    "illustrate": CommandEntry(
        "illustrate:illustrate", "Find the ten best photos for passages. Rows have id and text."
    ),
    "train": CommandEntry("train:train", "Learn from new labels and publish, as every run does."),
    "evaluate": CommandEntry(
        "evaluate:evaluate", "Compare methods on your own labels. With --task keywords, compare annotators."
    ),
    "remove": CommandEntry("remove:app", "Remove an article, a photo or an outlet permanently."),
    "models": CommandEntry("models:app", "List the models, or go back to an earlier one."),
    "rules": CommandEntry("rules:app", "List, add and strike the words that decide a label."),
    "labels": CommandEntry("labels:app", "List, accept, reject and import labels."),
    "sources": CommandEntry("sources:app", "Add, check, rename, pause, remove, import and export sources."),
}


class LazyGroup(TyperGroup):
    """The top-level command, whose subcommands come from `COMMANDS`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _LazyCommands(COMMANDS)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Lists the commands from the table alone, so that --help imports none of them."""
        stubs = [TyperCommand(name, help=entry.help) for name, entry in COMMANDS.items()]
        TyperGroup(commands=stubs).format_commands(ctx, formatter)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        command = self.commands[cmd_name]
        _add_option(command, next(option for option in self.params if option.name == "verbose"))
        return command


class _LazyCommands(UserDict[str, Any]):
    """Holds table entries, and builds an entry's command when it is looked up."""

    def __getitem__(self, name: str) -> Any:
        entry, parent = self.data[name], typer.Typer(rich_markup_mode=None)
        target = resolve_name(f"newsblaster.cli.commands.{entry.target}")
        if isinstance(target, typer.Typer):
            parent.add_typer(target, name=name, help=entry.help)
        else:
            parent.command(name, help=entry.help)(target)
        return typer.main.get_group(parent).commands[name]


def _add_option(command: Any, option: Any) -> None:
    command.params.append(option)
    if isinstance(command, TyperGroup):
        for subcommand in command.commands.values():
            _add_option(subcommand, option)
