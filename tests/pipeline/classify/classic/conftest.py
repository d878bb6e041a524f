import pytest
from threadpoolctl import threadpool_limits

from pipeline.classify.records import Sample
from tests.pipeline.classify.classic.samples import CAPTIONS, draw_image


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    with threadpool_limits(1):  # on matrices this small, threads only wait for each other
        yield


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    """Returns nine captioned photos of each class, and their labels."""
    folder = tmp_path_factory.mktemp("photos")
    pairs = [
        (Sample(caption=caption, image=draw_image(folder / f"{label}-{n}.png", label, n)), label)
        for label, captions in CAPTIONS.items()
        for n, caption in enumerate(captions)
    ]
    return tuple(map(list, zip(*pairs, strict=True)))
