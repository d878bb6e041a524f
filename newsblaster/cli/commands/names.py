"""`names` finds the people and places in the rows of a file."""

from newsblaster.batch.names import FIELDS, find_names
from newsblaster.cli.options import InputFile
from newsblaster.cli.progress import showing_progress
from newsblaster.cli.terminal import print_rows
from newsblaster.formats.rows import read_rows
from pipeline.defaults import NAME_MODEL
from pipeline.encoders.repository import ModelRepository
from pipeline.names.recognizer import PersonRecognizer


def names(file: InputFile) -> None:
    rows = read_rows(file, FIELDS)
    with showing_progress() as progress:
        recognizer = PersonRecognizer(ModelRepository(NAME_MODEL, progress))
    print_rows(find_names(rows, recognizer))
