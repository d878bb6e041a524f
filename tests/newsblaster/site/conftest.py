import pytest

from tests.newsblaster.site.newsroom import open_newsroom


@pytest.fixture
def room(tmp_path):
    with open_newsroom(tmp_path) as opened:
        yield opened
