import pytest

from tests.newsblaster.publisher import Publisher, configure


@pytest.fixture
def publisher(empty):
    with Publisher() as site:
        configure(empty, site)
        yield site
