"""Renders a large build in several processes, which share no memory and so must each open the archive."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from newsblaster.batching import map_in_processes
from newsblaster.config import Config
from newsblaster.site.context import RenderContext
from newsblaster.site.staged_files import StagedFiles
from newsblaster.store import changes
from newsblaster.store.archive import open_archive, snapshot
from newsblaster.store.manifest.database import BuildTarget, open_manifest

Build = Callable[[RenderContext, BuildTarget], StagedFiles]

TARGETS_PER_JOB = 3000  # about ten seconds of work, and ten times what it costs to compile the templates


def build_targets(
    context: RenderContext, targets: Sequence[BuildTarget], build: Build
) -> Iterator[tuple[BuildTarget, StagedFiles]]:
    """Yields each target with its files. The manifest's plan must be committed, for workers to read it."""
    if len(targets) < 2 * TARGETS_PER_JOB:
        yield from ((target, build(context, target)) for target in targets)
        return
    jobs, seen = _split(targets, len(targets) // TARGETS_PER_JOB), changes.count_all(context.archive)
    results = map_in_processes(_run_job, [(context.config, context.is_paused, seen, j, build) for j in jobs])
    for job, staged in zip(jobs, results, strict=True):
        yield from zip(job, staged or (build(context, target) for target in job), strict=True)


def _split(targets: Sequence[BuildTarget], count: int) -> list[list[BuildTarget]]:
    """Gives every job an equal run of each kind, as kinds differ in cost and neighbours share tiles.

    A kind's only target goes to the last job, so the front page still comes last.
    """
    kinds = [list(group) for _, group in groupby(targets, lambda target: target.kind)]
    return [
        [t for kind in kinds for t in kind[len(kind) * job // count : len(kind) * (job + 1) // count]]
        for job in range(count)
    ]


def _run_job(
    config: Config, is_paused: bool, changes_seen: int, targets: Sequence[BuildTarget], build: Build
) -> list[StagedFiles] | None:
    """Returns None if the archive has moved on from the snapshot that the build was planned in."""
    with open_archive(config.data) as archive, open_manifest(config.data) as manifest, snapshot(archive):
        if changes.count_all(archive) != changes_seen:
            return None
        context = RenderContext(config, archive, manifest, is_paused)
        return [build(context, target) for target in targets]
