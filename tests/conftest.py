import os
import shutil
from datetime import datetime, timedelta

# As the command line does, and before NumPy loads: BLAS threads would only spin beside the other tests.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from filelock import FileLock

from newsblaster.config import load_config
from newsblaster.store.archive import open_archive
from pipeline.encoders import Encoders
from tests.commands import Installation


@pytest.fixture(scope="session")
def encoders():
    return Encoders()


@pytest.fixture
def empty(tmp_path):
    """An installation with no config and no archive."""
    return Installation(tmp_path)


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory, worker_id):
    """The demo after both its days, shared by all tests: only for reading."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder if worker_id == "master" else folder.parent
    with FileLock(folder / "demo.lock"):
        if not (folder / "demo.built").exists():
            Installation(folder).call("demo", "--no-serve")
            with (folder / "newsblaster-demo/config.toml").open("a") as config:
                # Or a nightly run would begin under any test that serves at that hour.
                far_off = datetime.now().astimezone() + timedelta(hours=12)
                config.write(f'\n[schedule]\npublish_at = "{far_off:%H:%M}"\n')
            (folder / "demo.built").touch()
    return Installation(folder / "newsblaster-demo")


@pytest.fixture
def demo(built_demo, tmp_path):
    """A copy of the demo that a test may change. Its publishers are gone, so use `build`, not `run`."""
    return Installation(shutil.copytree(built_demo.folder, tmp_path / "site"))


@pytest.fixture
def config(demo):
    return load_config(demo.folder / "config.toml")


@pytest.fixture
def archive(config):
    with open_archive(config.data) as opened:
        yield opened
