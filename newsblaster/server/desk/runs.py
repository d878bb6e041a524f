"""The desk's page on recent runs."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, request
from werkzeug import Response

from newsblaster.server.backend import Backend
from newsblaster.server.desk.views import render_page
from newsblaster.stages.context import RunStats
from newsblaster.status import LOW_SPACE_PROBLEM
from newsblaster.store import disk, runs

RUNS = 30
COLOURED_STAGES = 7  # the longest, since charts.css has no more colours
MAX_RUNS_READ = 1000  # a month of daily runs and hourly polls


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("runs", __name__)

    @routes.get("/runs")
    def recent_runs() -> Response:
        polls = "polls" in request.args
        with backend.archive() as archive:
            recent = runs.get_recent(archive, MAX_RUNS_READ)
            chosen = [run for run in recent if (run.command == "crawl") == polls][:RUNS]
            all_stats = [vars(RunStats()) | run.account for run in chosen]  # a killed run left none
            totals = sum((Counter[str](stats["seconds"]) for stats in all_stats), Counter[str]())
            return render_page(
                backend,
                archive,
                "runs",
                polls=polls,
                disk=disk.get_usage(backend.config, archive, datetime.now(UTC)),
                low_space=disk.is_low_on_space(backend.config) and LOW_SPACE_PROBLEM,
                runs=list(zip(chosen, all_stats, map(_group_skipped, all_stats), strict=True)),
                source_names={source.shown_url: source.name for source in backend.config.sources},
                last_started=recent[0] if recent else None,
                stages=[stage for stage, _ in totals.most_common(COLOURED_STAGES)],
                has_other_stages=len(totals) > COLOURED_STAGES,
                longest=max((sum(stats["seconds"].values()) for stats in all_stats), default=0),
            )

    return routes


def _group_skipped(stats: Mapping[str, Any]) -> list[tuple[str, Counter[str]]]:
    """Returns the reasons by source, the most skipped first. Those of no one source come last, under ""."""
    groups = [(url, Counter[str](reasons)) for url, reasons in stats["skipped_by_source"].items()]
    rest = Counter[str](stats["skipped"]) - sum((reasons for _, reasons in groups), Counter[str]())
    return sorted(groups, key=lambda group: -group[1].total()) + ([("", rest)] if rest else [])
