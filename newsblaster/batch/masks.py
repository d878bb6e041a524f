"""Reads and writes named regions as PNG files, whose pixel values index a row's `regions`."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from newsblaster.batch.tagged_photos import normalize_word, read_list
from newsblaster.errors import InputError
from newsblaster.formats.rows import Row
from pipeline.annotate.records import NamedRegions
from pipeline.files import write_atomically

UNSAFE_FILE_NAME = re.compile(r"[/\\\x00-\x1f\ud800-\udfff]|^[A-Za-z]:")
MAX_FILE_NAME_BYTES = 255


def mask_files(folder: Path, rows: Sequence[Row], photos: Iterable[Path]) -> list[Path]:
    """Returns each row's mask path, which is inside `folder`, unique, and never one of `photos`."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--masks takes a folder, but {folder} is a file.")
    inputs = {photo.resolve() for photo in photos}
    files: dict[str, Path] = {}
    for row in rows:
        name = f"{row.id}.png"
        if (
            isinstance(row.id, list | dict)
            or UNSAFE_FILE_NAME.search(name)
            or len(name.encode()) > MAX_FILE_NAME_BYTES
        ):
            raise row.error(
                "with --masks, an id must be usable as a file's name: short, and with no slashes."
            )
        if name.casefold() in files:
            raise row.error(f"with --masks, each row needs an id of its own, but {row.id!r} came before.")
        if (folder / name).resolve() in inputs:
            raise row.error(
                f"the mask would overwrite the photo {folder / name}. Give --masks another folder."
            )
        files[name.casefold()] = folder / name
    return list(files.values())


def write_mask(file: Path, regions: NamedRegions) -> None:
    content = io.BytesIO()
    Image.fromarray(regions.mask).save(content, "PNG")
    write_atomically(file, content.getvalue())


def read_true_regions(row: Row) -> NamedRegions | None:
    """Returns the true regions, if the row has both `mask` and `regions`."""
    if not row.fields.get("regions") or (file := row.path("mask")) is None:
        return None
    names = read_list(row, "regions") or re.split(r"[,;|]", row.text("regions"))
    try:
        with Image.open(file, formats=["PNG"]) as image:
            mask = np.asarray(image)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise row.error(f"the mask {file} is not a PNG file that can be read ({error}).") from None
    if mask.ndim != 2 or mask.max() >= min(len(names), 256):
        raise row.error(f'the mask {file} must have one channel, whose values index "regions".')
    return NamedRegions(
        mask.astype(np.uint8), tuple(normalize_word(row, "regions", name) or None for name in names)
    )
