"""`evaluate` compares classifiers or annotators."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from newsblaster.batch.classify import parse_method_spec
from newsblaster.batch.evaluate_annotators import compare_annotators, parse_annotator_specs, split_train_test
from newsblaster.batch.evaluate_classifiers import compare_on_archive, compare_on_file
from newsblaster.batch.tagged_photos import TaggedPhoto, read_tagged_photos
from newsblaster.cli.context import load_encoders, load_optional_config, open_context
from newsblaster.cli.options import DEFAULT_CONFIG, Features, OptionalConfigFile, Options, TaskName
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import print_rows, print_table
from newsblaster.errors import InputError
from newsblaster.identifiers import to_id
from newsblaster.stages.archive_annotator import MAX_CLASSIC_TRAINING_PHOTOS, ArchiveAnnotator
from newsblaster.store import keywords
from pipeline.classify.evaluation import EvaluationReport


def evaluate(
    task: TaskName,
    file: Annotated[
        Path | None, typer.Argument(help="Labelled rows. Without it, the archive's labels.")
    ] = None,
    test: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Test on these, and do not cross-validate.")
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(metavar="M", help="One to compare; repeat it for more.")
    ] = None,
    features: Features = None,
    option: Options = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines instead of tables.")] = False,
    config_file: OptionalConfigFile = None,
) -> None:
    if option and not method:
        raise InputError("--option needs a --method.")
    if to_id(task) == "keywords":
        _evaluate_annotators(file, test, method, features, option, as_json, config_file)
    elif features:
        raise InputError("--features goes with --task keywords.")
    else:
        _evaluate_classifiers(task, file, test, method, option, as_json, config_file)


def _evaluate_annotators(
    file: Path | None,
    test: Path | None,
    method: list[str] | None,
    features: str | None,
    option: list[str] | None,
    as_json: bool,
    config_file: Path | None,
) -> None:
    specs = parse_annotator_specs(method, features, option)
    photos = (
        read_tagged_photos(file) if file else _captioned_photos(config_file := config_file or DEFAULT_CONFIG)
    )
    training, tested = (photos, read_tagged_photos(test, like=photos)) if test else split_train_test(photos)
    with showing_progress() as progress:
        encoders = load_encoders(load_optional_config(config_file), progress)
        reports = compare_annotators(specs, training, tested, encoders, progress)
    if as_json:
        print_rows({"method": name} | report for name, report in reports.items())
        return
    names = sorted(reports, key=lambda name: -reports[name]["f1"])
    rows = (
        (measure.replace("_", " "), *(round(reports[name][measure], 3) for name in names))
        for measure in reports[names[0]]
    )
    print_table([("", *names), *rows])


def _captioned_photos(config_file: Path) -> list[TaggedPhoto]:
    with open_context(config_file) as context:
        photos = ArchiveAnnotator(context, keywords.get_corrections(context.archive)).captioned_photos(
            MAX_CLASSIC_TRAINING_PHOTOS
        )
    return [TaggedPhoto(None, path, terms) for path, terms in photos.items()]


def _evaluate_classifiers(
    task: str,
    file: Path | None,
    test: Path | None,
    method: list[str] | None,
    option: list[str] | None,
    as_json: bool,
    config_file: Path | None,
) -> None:
    specs = [parse_method_spec(name, option) for name in method or ()]
    if file:
        with showing_progress() as progress:
            encoders = load_encoders(load_optional_config(config_file), progress)
            reports = compare_on_file(task, specs, file, test, encoders, progress)
    else:
        with open_context(config_file or DEFAULT_CONFIG) as context:
            reports = compare_on_archive(context, task, specs, test)
    if as_json:
        print_rows({"method": name} | asdict(report) for name, report in reports.items())
    else:
        _print_tables(dict(sorted(reports.items(), key=lambda pair: -pair[1].accuracy)))


def _print_tables(reports: Mapping[str, EvaluationReport]) -> None:
    best_name, best = next(iter(reports.items()))
    labels = sorted({label for report in reports.values() for label in report.f1})
    print(f"Accuracy and F1, on {best.tested:,} items")
    scores = [
        (
            name,
            *(f"{n:.3f}" for n in (r.accuracy, r.mean_f1, *(r.f1.get(label, 0) for label in labels))),
            r.seconds,
        )
        for name, r in reports.items()
    ]
    print_table([("method", "accuracy", "mean F1", *labels, "seconds"), *scores])

    print("\nAccuracy by confidence, and the share of items")
    bands = [
        (name, *("" if b.accuracy is None else f"{b.accuracy:.3f} ({b.share:.0%})" for b in report.bands))
        for name, report in reports.items()
    ]
    print_table([("method", *(f"from {band.confidence_from}" for band in best.bands)), *bands])

    print(f"\nConfusion of {best_name}: a row for each true label")
    print_table([("", *best.confusion), *((label, *row.values()) for label, row in best.confusion.items())])
