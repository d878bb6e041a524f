"""Writes a backup of the demo, with labels of each status and its exports, to tests/archives.

    uv run scripts/back_up_demo.py

The file is named after the current format. Never run this for a format that has been released.
"""

import json
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from newsblaster import labelling
from newsblaster.labelling import ProposedLabel
from newsblaster.store import exports, labels
from newsblaster.store.archive import MIGRATIONS
from newsblaster.store.sites import open_site

TARGET = Path(__file__).parents[1] / f"tests/archives/format-{len(MIGRATIONS)}.tar.xz"


def call(folder: Path, *arguments: str | Path) -> bytes:
    return subprocess.check_output([sys.executable, "-P", "-m", "newsblaster", *arguments], cwd=folder)


def add_labels(site: Path) -> None:
    with open_site(site / "config.toml") as (config, archive):
        photo = next(iter(exports.export_photos(archive)))["id"]
        mistake = ProposedLabel("3", "section", "finance")
        given = ProposedLabel("1", "section", "world"), ProposedLabel(photo, "setting", "outdoor"), mistake
        labelling.add_editor_labels(archive, config.tasks, given)
        labelling.hand_back(archive, config.tasks, [mistake])
        labels.suggest(archive, "2", "section", "sports")


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def main() -> None:
    with TemporaryDirectory() as scratch:
        site, backup = Path(scratch, "newsblaster-demo"), Path(scratch, "backup")
        call(site.parent, "demo", "--no-serve")
        add_labels(site)
        call(site, "build")
        call(site, "backup", backup)
        for part in exports.EXPORTERS:
            rows = map(json.loads, call(site, "export", part).splitlines())
            # A photo's `file` is an absolute path, which depends on where the backup is unpacked.
            lines = (json.dumps({key: row[key] for key in row if key != "file"}) for row in rows)
            (backup / f"{part}.jsonl").write_text("".join(f"{line}\n" for line in lines))
        with tarfile.open(TARGET, "w:xz") as packed:
            for path in sorted(backup.iterdir()):
                packed.add(path, path.name, filter=without_owner)


if __name__ == "__main__":
    main()
