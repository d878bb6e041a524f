"""tests/archives has a backup of the demo, with its exports, in each format. A released one never changes."""

import json
import re
import tarfile
from pathlib import Path

import pytest

from newsblaster.config import load_config
from newsblaster.config.settings import KeywordSettings
from newsblaster.errors import NewsblasterError
from newsblaster.stages.annotate import make_settings_key
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import COMMANDS, run_command
from newsblaster.store import annotations, effective_labels, exports
from newsblaster.store.archive import open_archive
from pipeline.encoders import Encoders
from tests.loopback import Site
from tests.newsblaster.site.reader import faults

ARCHIVES = Path(__file__).parents[1] / "archives"


@pytest.fixture(params=sorted(ARCHIVES.glob("*.tar.xz")), ids=lambda file: file.name)
def old_config(request, tmp_path):
    """The config of an unpacked backup, with every source moved to a local server that has no pages."""
    with tarfile.open(request.param) as backup:
        backup.extractall(tmp_path, filter="data")
    with Site() as site:
        path = tmp_path / "config.toml"
        path.write_text(re.sub(r"https?://[^/]+", site.base, path.read_text()))
        yield load_config(path)


def assert_exports_match(archive, folder, ignored=()):
    for part in "articles", "photos", "stories", "labels":
        then = [json.loads(line) for line in (folder / f"{part}.jsonl").read_text().splitlines()]
        then = [{field: old[field] for field in old if field not in ignored} for old in then]
        now = exports.EXPORTERS[part](archive)
        assert [{field: new[field] for field in old} for old, new in zip(then, now, strict=True)] == then


def read_annotations(archive):
    """Returns each photo's keywords and regions, and the id of their row, which annotating would replace."""
    return {
        photo: (
            annotations.get_keywords(archive, photo),
            annotations.get_regions(archive, photo),
            archive.value("SELECT id FROM annotations WHERE photo = ?", photo),
        )
        for photo in archive.column("SELECT id FROM photos")
    }


def test_an_old_archive_opens_whole_and_a_run_loses_nothing(old_config, tmp_path, monkeypatch):
    kinds, run_model = set(), Encoders.run_model

    def recording(self, kind, items):
        kinds.add(kind)
        return run_model(self, kind, items)

    monkeypatch.setattr(Encoders, "run_model", recording)
    with open_archive(old_config.data) as archive:
        assert_exports_match(archive, tmp_path)
        before = read_annotations(archive)
        assert any(keywords and regions.words for keywords, regions, _ in before.values())

        with pytest.raises(NewsblasterError, match="No source could be reached"):
            run_command(old_config, "run", stats := RunStats())

        assert list(stats.seconds) == list(COMMANDS["run"])
        # A new release trains its classifiers again, so only the editor's labels must stay as they were.
        assert_exports_match(archive, tmp_path, ignored=["confidence", "confidences", "section", "labels"])
        accepted = [row for row in exports.export_labels(archive) if row["status"] == "accepted"]
        classified = [row for row in accepted if row["task"] in old_config.tasks]
        assert classified
        for row in classified:
            assert effective_labels.get_by_task(archive, row["item"])[row["task"]].label == row["label"]
        assert read_annotations(archive) == before
        assert "photo" not in kinds
        assert not faults(old_config.output)
        for row in exports.export_photos(archive):
            assert (old_config.output / f"photo/{row['id']}.html").exists()


@pytest.mark.parametrize(
    ("model", "settings", "key"),
    [
        ("google/siglip-base-patch16-224", {}, "127f01e068ed"),
        ("google/siglip-base-patch16-224", {"options": {"threshold": 0.25}}, "9356f56d386a"),
        (
            "it's/é",
            {"method": "CRM", "options": {"z": True, "k": 2, "a": "it's", "b": 1e-05}},
            "b01f5579b4a4",
        ),
    ],
)
def test_the_annotators_settings_key_is_that_of_release_0_1_0(model, settings, key):
    assert make_settings_key(model, KeywordSettings(**settings)) == key
