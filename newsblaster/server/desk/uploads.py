"""Takes a file that the editor uploads."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import request
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.utils import secure_filename

from newsblaster.errors import InputError
from newsblaster.server.errors import body_limit

MAX_FILE_NAME_LENGTH = 80


class UploadTooLargeError(InputError):
    """A file over the limit of the page that it was sent to."""


def status_of(refusal: Exception | None) -> int:
    """Returns the HTTP status of a desk page that may show a refusal."""
    if refusal is None:
        return 200
    return 413 if isinstance(refusal, UploadTooLargeError) else 422


@contextmanager
def uploaded_file() -> Iterator[Path]:
    """Yields the form's file in a temporary folder, which is left out of any error about the file."""
    try:
        upload = request.files.get("file")
    except RequestEntityTooLarge:
        raise UploadTooLargeError(
            f"That file is over the limit of {body_limit()}, so nothing was imported. "
            "Split it, or import it on the command line."
        ) from None
    if not upload:
        raise InputError("Choose a file first.")
    name = secure_filename(upload.filename or "")[-MAX_FILE_NAME_LENGTH:].lstrip(".") or "upload"
    with TemporaryDirectory() as folder:
        upload.save(file := Path(folder, name))
        try:
            yield file
        except InputError as error:
            raise InputError(str(error).replace(folder + os.sep, "")) from None
