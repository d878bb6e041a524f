import pytest

from pipeline.encoders import Encoders


@pytest.fixture(scope="session")
def encoders():
    return Encoders()
