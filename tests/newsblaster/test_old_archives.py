"""tests/archives holds a backup of the demo, with its exports, in each format. None may ever change."""

import json
import tarfile
from pathlib import Path

import pytest

from newsblaster.config import load_config
from newsblaster.cycle import run_cycle
from newsblaster.stages.work import Account
from newsblaster.store import exports
from newsblaster.store.archive import MIGRATIONS, open_archive
from tests.newsblaster.site.reader import faults

ARCHIVES = Path(__file__).parents[1] / "archives"


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_an_archive_of_every_format_opens_whole(tmp_path, version):
    with tarfile.open(ARCHIVES / f"format-{version}.tar.xz") as backup:
        backup.extractall(tmp_path, filter="data")
    config = load_config(tmp_path / "config.toml")
    with open_archive(config.data) as archive:
        for part in "articles", "photos", "stories", "labels":
            then = [json.loads(line) for line in (tmp_path / f"{part}.jsonl").read_text().splitlines()]
            now = getattr(exports, part)(archive)
            assert [{field: new[field] for field in old} for old, new in zip(then, now, strict=True)] == then
        photos = [row["id"] for row in exports.photos(archive)]

    run_cycle(config, "build", Account())
    assert not faults(config.output)
    assert all((config.output / f"photo/{photo}.html").exists() for photo in photos)
