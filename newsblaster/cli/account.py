"""The few lines that end a run."""

from typing import TYPE_CHECKING

from newsblaster.cli.terminal import count, say

if TYPE_CHECKING:
    from newsblaster.config import Config
    from newsblaster.stages.context import RunStats


def report(config: "Config", account: "RunStats") -> None:
    done, front_page = account.seconds, config.output / "index.html"
    failures = [
        f"{source.name} ({source.shown_url}): {reason}"
        for source in config.sources
        if (reason := account.source_errors.get(source.url))
    ]
    reached = f"{account.sources_reached} of {len(config.sources)} reached"
    fetched = f"{count(account.articles, 'new article')}, {count(account.photos, 'new photo')}"
    paused = f"photo downloads, until the disk has {config.archive.min_free_gigabytes:g} GB free"
    written = f"{front_page} ({count(account.pages, 'file')} written)"

    _say_if(account.sources_reached or failures, "Sources", reached, *failures)
    _say_if("crawl" in done or account.articles, "Fetched", fetched)
    _say_if(account.photos_paused, "Paused", paused)
    _say_if("summarize" in done, "Stories", f"{account.stories:,} new or updated")
    _say_if(account.training, "Trained", *(f"{task}: {text}" for task, text in account.training.items()))
    _say_if(account.pruned, "Pruned", count(account.pruned, "old article"))
    _say_if(account.skipped, "Skipped", *(f"{why} ({n:,})" for why, n in account.skipped.most_common()))
    _say_if("publish" in done and front_page.exists(), "Site", written)
    _say_if(done, "Archive", str(config.data))
    _say_if(done, "Took", f"{sum(done.values()):.1f} s")


def _say_if(condition: object, heading: str, *lines: str) -> None:
    for position, line in enumerate(lines if condition else ()):
        say(f"{'' if position else heading:<9}{line}")
