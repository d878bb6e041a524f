import gc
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
from tests.template_cache import FOLDER_VARIABLE, cache_templates_in

# These files start first, so that the workers end together. While the first builds the demo, the next few
# keep the other workers busy without it.
LONGEST_FILES = (
    "browser/test_desk.py",
    "newsblaster/test_run.py",
    "newsblaster/test_faults.py",
    "newsblaster/test_distributed.py",
    "browser/",
    "newsblaster/",
    "crawler/",
)


def pytest_collection_modifyitems(items):
    def rank(item):
        matches = (item.nodeid.startswith(f"tests/{path}") for path in LONGEST_FILES)
        return [*matches, True].index(True)

    items.sort(key=rank)


def pytest_collection_finish():
    gc.freeze()  # spares every full collection the libraries that the tests have imported


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """A temporary folder that is the same for all workers."""
    folder = tmp_path_factory.getbasetemp()
    return folder if worker_id == "master" else folder.parent


@pytest.fixture(scope="session", autouse=True)
def _template_cache(shared_folder):
    (folder := shared_folder / "compiled-templates").mkdir(exist_ok=True)
    os.environ[FOLDER_VARIABLE] = str(folder)
    cache_templates_in(folder)


@pytest.fixture(scope="session")
def encoders():
    return Encoders()


@pytest.fixture
def empty(tmp_path):
    """An installation with no config and no archive."""
    return Installation(tmp_path)


@pytest.fixture(scope="session")
def built_demo(shared_folder):
    """The demo after both its days, shared by all tests: only for reading."""
    folder = shared_folder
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
