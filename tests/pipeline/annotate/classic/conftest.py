import pytest
from threadpoolctl import threadpool_limits

from tests.pipeline.annotate.classic.scenes import PAIRS, draw_photos


@pytest.fixture(scope="session")
def training(tmp_path_factory):
    return draw_photos(tmp_path_factory.mktemp("training"), PAIRS * 2)


@pytest.fixture(scope="session")
def unseen(tmp_path_factory):
    """Photos of every third pair, which are not among the training photos."""
    return draw_photos(tmp_path_factory.mktemp("unseen"), PAIRS[::3], seed=100)[0]


@pytest.fixture(autouse=True, scope="module")
def _one_thread():
    """Uses one thread, as the command line does. More cost more than they save on matrices this small."""
    with threadpool_limits(1):
        yield
