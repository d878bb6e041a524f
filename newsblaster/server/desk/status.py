"""The desk's pages on the health of the sources and on recent runs."""

from datetime import UTC, datetime

from flask import Blueprint, request
from werkzeug import Response

from newsblaster.server.backend import Backend
from newsblaster.server.desk.views import render_page
from newsblaster.stages.context import RunStats
from newsblaster.store import articles, runs, source_health

DAYS = 14
CRAWLS = 24
RUNS = 30
MAX_RUNS_READ = 1000  # a month of daily runs and hourly polls


def blueprint(backend: Backend) -> Blueprint:
    routes = Blueprint("status", __name__)

    @routes.get("/sources")
    def source_states() -> Response:
        configured = backend.config.sources
        with backend.archive() as archive:
            health = zip(
                source_health.get_all(archive, configured, datetime.now(UTC)),
                (source.url for source in configured),
                strict=True,
            )
            crawls = [run for run in runs.get_recent(archive, MAX_RUNS_READ) if _has_crawled(run)][:CRAWLS]
            return render_page(
                backend,
                archive,
                "sources",
                sources=sorted(health, key=lambda pair: (not pair[0].failing, not pair[0].warning)),
                daily=articles.count_daily(archive, datetime.now(UTC), DAYS),
                days=DAYS,
                crawls=crawls[::-1],
                slots=CRAWLS,
            )

    @routes.get("/runs")
    def recent_runs() -> Response:
        polls = "polls" in request.args
        with backend.archive() as archive:
            recent = runs.get_recent(archive, MAX_RUNS_READ)
            chosen = [run for run in recent if (run.command == "crawl") == polls][:RUNS]
            all_stats = [vars(RunStats()) | run.account for run in chosen]  # a killed run left none
            in_order = sorted((stats["seconds"] for stats in all_stats), key=len, reverse=True)
            return render_page(
                backend,
                archive,
                "runs",
                polls=polls,
                runs=list(zip(chosen, all_stats, strict=True)),
                last_started=recent[0] if recent else None,
                stages=list(dict.fromkeys(stage for seconds in in_order for stage in seconds)),
                longest=max((sum(seconds.values()) for seconds in in_order), default=0),
            )

    return routes


def _has_crawled(run: runs.StoredRun) -> bool:
    return bool(run.account.get("sources_reached") or run.account.get("source_errors"))
