"""tests/archives holds a backup of the demo, with its exports, in each format. None may ever change."""

import json
import tarfile
from pathlib import Path

import pytest

from newsblaster.config import load_config
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import run_command
from newsblaster.store import exports
from newsblaster.store.archive import open_archive
from tests.newsblaster.site.reader import faults

ARCHIVES = Path(__file__).parents[1] / "archives"


@pytest.mark.parametrize("backup_file", sorted(ARCHIVES.glob("*.tar.xz")), ids=lambda file: file.name)
def test_an_archive_of_every_format_opens_whole(tmp_path, backup_file):
    with tarfile.open(backup_file) as backup:
        backup.extractall(tmp_path, filter="data")
    config = load_config(tmp_path / "config.toml")
    with open_archive(config.data) as archive:
        for part in "articles", "photos", "stories", "labels":
            then = [json.loads(line) for line in (tmp_path / f"{part}.jsonl").read_text().splitlines()]
            now = exports.EXPORTERS[part](archive)
            assert [{field: new[field] for field in old} for old, new in zip(then, now, strict=True)] == then
        photos = [row["id"] for row in exports.export_photos(archive)]

    run_command(config, "build", RunStats())
    assert not faults(config.output)
    assert all((config.output / f"photo/{photo}.html").exists() for photo in photos)
