"""Annotates the photos in the rows of a file."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from newsblaster.batch.classify import parse_method_spec
from newsblaster.batch.masks import mask_files, write_mask
from newsblaster.batch.tagged_photos import TaggedPhoto, read_image_path, read_tagged_photos
from newsblaster.errors import InputError, list_allowed
from newsblaster.formats.rows import Row, read_rows
from newsblaster.identifiers import to_id
from pipeline.annotate import methods
from pipeline.annotate.captions import parse_caption
from pipeline.annotate.default.predictor import KeywordPredictor
from pipeline.annotate.records import Annotation, Annotator, Keyword
from pipeline.encoders import Encoders
from pipeline.progress import Progress


class AnnotatorSpec(NamedTuple):
    method: str
    options: Mapping[str, object]

    def fit(self, photos: Sequence[TaggedPhoto], encoders: Encoders, progress: Progress) -> Annotator:
        annotator = methods.build_annotator(self.method, encoders, progress, self.options)
        return annotator.fit([photo.image for photo in photos], [photo.terms for photo in photos])


def parse_annotator_spec(
    name: str, features: str | None, typed_options: Sequence[str] | None
) -> AnnotatorSpec:
    options = parse_method_spec(None, typed_options).options
    if (method := to_id(name).replace("_", "-")) not in methods.METHOD_NAMES:
        raise InputError(
            f'"{name}" is not a method of annotating. {list_allowed(name, methods.METHOD_NAMES)}'
        )
    return AnnotatorSpec(method, {**options, "features": features.lower()} if features else options)


def annotate_file(
    file: Path,
    training_file: Path | None,
    spec: AnnotatorSpec,
    masks: Path | None,
    encoders: Encoders,
    progress: Progress,
) -> Iterator[dict[str, object]]:
    if not training_file and (spec.method != methods.DEFAULT_METHOD or spec.options):
        raise InputError("--method, --features and --option need photos to learn from. Give --train FILE.")
    rows = read_rows(file, "image")
    paths = [read_image_path(row) for row in rows]
    training = read_tagged_photos(training_file) if training_file else []
    files = mask_files(masks, rows, [*paths, *(photo.image for photo in training)]) if masks else []
    if not rows:
        return
    if training:
        annotator = spec.fit(training, encoders, progress)
        if not masks:
            yield from map(_keyword_fields, rows, methods.predict_keywords(annotator, paths))
            return
        found: list[Annotation] = list(methods.annotate_photos(annotator, paths))
    else:
        found = list(
            KeywordPredictor(encoders).annotate(paths, [parse_caption(row.words("caption")) for row in rows])
        )
    for number, (row, (keywords, regions)) in enumerate(zip(rows, found, strict=True)):
        fields = _keyword_fields(row, keywords)
        if masks:
            write_mask(files[number], regions)
            fields |= {"regions": regions.words, "relations": regions.relations}
        yield fields


def _keyword_fields(row: Row, keywords: Sequence[Keyword]) -> dict[str, object]:
    return {
        "id": row.id,
        "keywords": [word for word, _ in keywords],
        "confidences": [round(confidence, 4) for _, confidence in keywords],
    }
