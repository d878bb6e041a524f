"""Takes a file that the editor uploads."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import request
from werkzeug.utils import secure_filename

from newsblaster.errors import InputError

MAX_FILE_NAME_LENGTH = 80


@contextmanager
def uploaded_file(max_bytes: int) -> Iterator[Path]:
    """Yields the form's file in a temporary folder, which is left out of any error about the file."""
    request.max_content_length = max_bytes
    if not (upload := request.files.get("file")):
        raise InputError("Choose a file first.")
    name = secure_filename(upload.filename or "")[-MAX_FILE_NAME_LENGTH:].lstrip(".") or "upload"
    with TemporaryDirectory() as folder:
        upload.save(file := Path(folder, name))
        try:
            yield file
        except InputError as error:
            raise InputError(str(error).removeprefix(folder + os.sep)) from None
