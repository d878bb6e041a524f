import csv
import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from newsblaster.formats.spreadsheets import write_csv


def read_back(rows, separator=","):
    stream = io.StringIO(newline="")
    write_csv(rows, stream)
    stream.seek(0)
    return list(csv.reader(stream, delimiter=separator))


def test_values_come_back():
    nested = {"caption": "Café;=1"}
    header, cells = read_back([{"number": -1, "none": None, "text": 'a, "b"\nc - d', "nested": nested}])
    assert header == ["number", "none", "text", "nested"]
    assert [*cells[:3], json.loads(cells[3])] == ["-1", "", 'a, "b"\nc - d', nested]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text('=+-@a,;"\t\r\n '), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whichever_separator_is_expected(text, separator):
    rows = read_back([{"id": 1, "text": text, "nested": [text]}], separator)
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]
