import pytest

from tests.newsblaster.notify.servers import Webhook, open_mailbox
from tests.newsblaster.site.newsroom import open_newsroom


@pytest.fixture
def room(tmp_path):
    with open_newsroom(tmp_path) as opened:
        yield opened


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server


@pytest.fixture
def mailbox():
    with open_mailbox() as opened:
        yield opened
