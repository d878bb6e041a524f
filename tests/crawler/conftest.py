from contextlib import ExitStack

import pytest

from tests.loopback import Site


@pytest.fixture(scope="module")
def open_site():
    with ExitStack() as sites:
        yield lambda *arguments, **options: sites.enter_context(Site(*arguments, **options))
