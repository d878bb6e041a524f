import json

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from newsblaster.batch.annotate import annotate_file, parse_annotator_spec
from newsblaster.batch.illustrate import illustrate_file
from newsblaster.batch.masks import mask_files, read_true_regions
from newsblaster.batch.tagged_photos import read_tagged_photos
from newsblaster.cli import app
from newsblaster.errors import InputError
from newsblaster.formats.rows import Row
from pipeline.annotate.records import CaptionTerms, Relation
from pipeline.progress import silent
from tests.photographs import photograph

NAMES = "cat", "coffee", "rocket", "grass", "bricks"


@pytest.fixture
def write(tmp_path):
    for name in NAMES:
        photograph(tmp_path, name)

    def write(name, *rows):
        (tmp_path / name).write_text(
            "\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows)
        )
        return tmp_path / name

    return write


def labelled():
    return [{"id": name, "image": f"{name}.png", "keywords": [name]} for name in NAMES]


def test_annotate_and_evaluate_with_masks(empty, write):
    photograph(empty.folder, "cat", "grass")
    Image.fromarray(np.array([[1], [2]], np.uint8)).save(empty.folder / "true.png")
    truth = {"keywords": "Cat; Grass", "mask": "true.png", "regions": [None, "Cat", "grass"]}
    train, test = write("train", *labelled()), write("test", {"id": 7, "image": "cat-grass.png"} | truth)
    [row] = empty.rows("annotate", test, "--train", train, "--masks", "out", "--option", "balanced=no")
    assert (len(row["keywords"]), set(row["keywords"][:2])) == (5, {"cat", "grass"})
    mask = np.asarray(Image.open(empty.folder / "out/7.png"))
    assert (row["regions"][mask[6, 14]], row["regions"][mask[22, 14]]) == ("cat", "grass")

    arguments = "evaluate", train, "--task", "Keywords", "--test", test, "--method", "Default", "--json"
    report = json.loads(CliRunner().invoke(app, list(map(str, arguments))).stdout)
    assert (report["method"], report["f1"], report["region_range"]) == ("default", 1, 1)
    assert report["region_pixels"] > 0.8


def test_annotate_without_training_uses_the_built_in_words(write, encoders):
    file = write("in", {"image": "coffee.png"})
    [row] = annotate_file(file, None, parse_annotator_spec("default", None, None), None, encoders, silent)
    assert row["keywords"][0] == "coffee"
    with pytest.raises(InputError, match="--train"):
        list(annotate_file(file, None, parse_annotator_spec("MBRM", None, None), None, encoders, silent))
    with pytest.raises(InputError, match='Did you mean "mix-hier"'):
        parse_annotator_spec("mixhier", None, None)


def test_illustrate(write, encoders):
    passages = write("in", "id,text", "a,The launch was put off by a day.", "b,...")
    launch, blank = illustrate_file(passages, write("photos", *labelled()), encoders, silent)
    assert (launch["photos"][0], len(launch["photos"]), blank["photos"]) == ("rocket", len(NAMES), [])


@pytest.mark.parametrize(
    "cell",
    [
        '"polar bear, sea"',
        " Polar  Bear;sea; ",
        "polar bear | SEA.",
        "#polar bear #sea",
        '"[""polar bear"", ""sea""]"',
        "\"['polar bear', 'sea']\"",
    ],
)
def test_keywords_as_people_type_them(write, cell):
    rows = (
        "Image,Keywords,Relations",
        f"cat.png,{cell},Polar bear on sea",
        "cat.png,,",
        "cat.png,sea;polar bear,",
    )
    first, _ = read_tagged_photos(write("train.csv", *rows))
    assert first.terms == CaptionTerms(("polar bear", "sea"), (Relation("polar bear", "on top of", "sea"),))


def test_a_caption_stands_in_for_keywords(write):
    [photo] = read_tagged_photos(write("train", {"image": "cat.png", "caption": "A cat under a tree."}))
    assert photo.terms == CaptionTerms(("cat", "tree"), (Relation("cat", "below", "tree"),))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"keywords": "sky sea"}, "one keyword or several"),
        ({"keywords": [["sky"]]}, "must hold words"),
        ({"keywords": ["sky"], "relations": [["sky", "above"]]}, "noun, relation, noun"),
        ({"keywords": ["sky"], "image": ""}, '"image" is empty'),
        ({"keywords": []}, "needs rows with keywords"),
    ],
)
def test_unusable_training_rows_are_named(write, fields, message):
    with pytest.raises(InputError, match=message):
        read_tagged_photos(write("train", {"image": "cat.png"} | fields))


@pytest.mark.parametrize(
    "ids", [["../up"], ["/root"], ["a\\b"], ["C:x"], ["a\0"], ["é" * 200], [["a"]], ["a", "A"], ["cat"]]
)
def test_a_mask_stays_in_its_folder_and_overwrites_no_photo_or_other_mask(tmp_path, ids):
    rows = [Row(tmp_path / "in", line, {"id": name}) for line, name in enumerate(ids, 1)]
    with pytest.raises(InputError, match=f"line {len(ids)}"):
        mask_files(tmp_path, rows, [tmp_path / "cat.png"])


def test_a_true_mask_must_index_its_regions(write, tmp_path):
    with pytest.raises(InputError, match="one channel"):
        read_true_regions(Row(tmp_path / "in", 1, {"mask": "cat.png", "regions": ["cat"]}))
