"""Annotates and illustrates the rows of files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from newsblaster.errors import InputError, choices
from newsblaster.files.items import recipe_of
from newsblaster.files.keywords import WordedPhoto, image_in, worded_photos
from newsblaster.files.masks import mask_files, write_mask
from newsblaster.files.rows import Row, read_rows
from newsblaster.names import as_id
from pipeline.annotate import methods
from pipeline.annotate.captions import wording
from pipeline.annotate.default.keyworder import Keyworder
from pipeline.annotate.records import Annotation, Annotator, Keyword
from pipeline.encoders import Encoders
from pipeline.progress import Progress
from pipeline.retrieval import PhotoIndex, describe

ILLUSTRATIONS = 10


class Choice(NamedTuple):
    method: str
    options: Mapping[str, object]

    def fit(self, photos: Sequence[WordedPhoto], encoders: Encoders, progress: Progress) -> Annotator:
        annotator = methods.build(self.method, encoders, progress, self.options)
        return annotator.fit([photo.image for photo in photos], [photo.wording for photo in photos])


def choice_of(name: str, features: str | None, typed_options: Sequence[str] | None) -> Choice:
    options = recipe_of(None, typed_options).options
    if (method := as_id(name).replace("_", "-")) not in methods.METHOD_NAMES:
        raise InputError(f'"{name}" is not a method of annotating. {choices(name, methods.METHOD_NAMES)}')
    return Choice(method, {**options, "features": features.lower()} if features else options)


def annotate_file(
    file: Path,
    training_file: Path | None,
    choice: Choice,
    masks: Path | None,
    encoders: Encoders,
    progress: Progress,
) -> Iterator[dict[str, object]]:
    if not training_file and (choice.method != methods.DEFAULT_METHOD or choice.options):
        raise InputError("--method, --features and --option need photos to learn from. Give --train FILE.")
    rows = read_rows(file, "image")
    paths = [image_in(row) for row in rows]
    training = worded_photos(training_file) if training_file else []
    files = mask_files(masks, rows, [*paths, *(photo.image for photo in training)]) if masks else []
    if not rows:
        return
    if training:
        annotator = choice.fit(training, encoders, progress)
        if not masks:
            yield from map(_keyword_fields, rows, methods.best_keywords(annotator, paths))
            return
        found: list[Annotation] = list(methods.annotations(annotator, paths))
    else:
        found = list(Keyworder(encoders).annotate(paths, [wording(row.words("caption")) for row in rows]))
    for number, (row, (keywords, regions)) in enumerate(zip(rows, found, strict=True)):
        fields = _keyword_fields(row, keywords)
        if masks:
            write_mask(files[number], regions)
            fields |= {"regions": regions.words, "relations": regions.relations}
        yield fields


def illustrate_file(
    file: Path, photo_file: Path, encoders: Encoders, progress: Progress
) -> list[dict[str, object]]:
    rows, photos = read_rows(file, ("text", "title")), read_rows(photo_file, "image")
    if not photos:
        raise InputError(f"{photo_file} has no photos.")
    texts, captions = [passage_in(row) for row in rows], [photo.text("caption") for photo in photos]
    pixels = encoders.photos([image_in(photo) for photo in photos])
    words = (
        encoders.texts(captions) * np.array([[bool(text)] for text in captions]) if any(captions) else None
    )
    index = PhotoIndex.of(encoders, [str(number) for number in range(len(photos))], pixels, words)
    found: list[dict[str, object]] = []
    for row, text in zip(rows, texts, strict=True):
        hits = index.rank(describe(text, encoders, words=any(captions)), ILLUSTRATIONS) if text else []
        ids, scores = [photos[int(hit.id)].id for hit in hits], [round(hit.score, 4) for hit in hits]
        found.append({"id": row.id, "photos": ids, "scores": scores})
        progress("Finding photos", len(found), len(rows))
    return found


def passage_in(row: Row) -> str:
    """Empty if there is not a word in it."""
    passage = f"{row.text('title')}\n{row.text('text')}"
    return passage if any(map(str.isalnum, passage)) else ""


def _keyword_fields(row: Row, keywords: Sequence[Keyword]) -> dict[str, object]:
    return {
        "id": row.id,
        "keywords": [word for word, _ in keywords],
        "confidences": [round(confidence, 4) for _, confidence in keywords],
    }
