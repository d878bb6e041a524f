"""Crawling and encoding on a real Dask scheduler with two worker processes."""

import os
import socket
import sys
import threading
from contextlib import ExitStack, closing
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from dask import config as dask_config
from distributed import Client, KilledWorker
from skimage import data

from newsblaster.config import load_config
from newsblaster.distributed.encoding import DaskEncoders
from newsblaster.errors import InputError, NewsblasterError
from newsblaster.stages.context import RunStats
from newsblaster.stages.runner import run_command
from newsblaster.store.archive import open_archive
from pipeline.errors import ModelUnavailableError, UnusableInputError
from tests.commands import Installation
from tests.crawler.publisher import article, publish
from tests.loopback import Reply, Site, redirect
from tests.newsblaster.dask_processes import DaskProcesses
from tests.newsblaster.publisher import jpeg

DELAY = 0.1
POISON = str(Path(__file__).parents[1] / "crawler/poison")


def configure(folder, feeds, scheduler=None):
    compute = f'[compute]\nscheduler = "{scheduler}"\n' if scheduler else ""
    sources = "".join(f'[[sources]]\nname = "Outlet {n}"\nurl = "{url}"\n' for n, url in enumerate(feeds))
    (folder / "config.toml").write_text(
        f'[crawl]\ndelay = {DELAY}\n[models]\nimage = "none"\nnames = "none"\n{compute}{sources}'
    )
    return load_config(folder / "config.toml")


def run(config, command):
    stats = RunStats()
    run_command(config, command, stats)
    return stats


def before_encoding(monkeypatch, action):
    """Has each worker call `action` with the input that it is about to encode."""
    submit = Client.submit

    def submit_with_action(client, function, *arguments, **options):
        def task(value, *model):
            action(value)
            return function(value, *model)

        return submit(client, task, *arguments, **options)

    monkeypatch.setattr(Client, "submit", submit_with_action)


def give_up_tasks(monkeypatch, is_fatal):
    """Fails the tasks of these inputs as Dask does after `allowed-failures`, without the cost of restarts."""

    def fail(value):
        if is_fatal(value):
            raise KilledWorker("task", SimpleNamespace(address="tcp://worker"), 3)

    before_encoding(monkeypatch, fail)


def contents(config):
    """Returns the articles, without what depends on the order or the time of arrival."""
    rows = Installation(config.path.parent).rows("export", "articles")
    return {row["url"]: {key: row[key] for key in row.keys() - {"id", "fetched"}} for row in rows}


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with closing(DaskProcesses(tmp_path_factory.mktemp("dask"))) as started:
        yield started


@pytest.fixture(scope="module")
def crawls(dask, tmp_path_factory):
    """Two outlets that share a photo host, crawled local, and then with a worker killed in mid-request."""
    dask.ensure_workers(2, PYTHONPATH=POISON)
    with ExitStack() as stack:
        one, two, photos = sites = [stack.enter_context(Site()) for _ in range(3)]
        unnamed = stack.enter_context(Site("127.0.0.2"))
        photos.routes |= {"/a.jpg": jpeg(data.rocket()), "/b.jpg": jpeg(data.coffee())}
        shown = [photos.url("/a.jpg"), photos.url("/b.jpg"), photos.url("/gone.jpg"), unnamed.url("/c.jpg")]
        pages = {f"/{n}": article(f"Pier {n}", photos=shown[n:]) for n in range(4)}
        two.routes["/pier-9"] = article("Pier 9")
        odd = {"/moved": redirect(two.url("/pier-9")), "/secret": article(), "/bad": Reply("POISON crash")}
        feeds = [publish(one, pages | odd, "User-agent: *\nDisallow: /secret"), publish(two, pages)]
        local = configure(tmp_path_factory.mktemp("local"), feeds)
        stack.enter_context(pytest.MonkeyPatch.context()).syspath_prepend(POISON)
        run(local, "crawl")

        before_the_kill = []

        def kill_the_requester(hit):
            if not before_the_kill:
                before_the_kill.extend([dask.connected_to(one), dask.connected_to(two)])
                dask.kill(*dask.connected_to(one))
            return pages["/2"]

        both_begun = threading.Barrier(2, timeout=60)
        for site in sites:
            site.hits.clear()
        one.routes["/0"] = two.routes["/0"] = lambda hit: (both_begun.wait(), pages["/0"])[1]
        one.routes["/2"] = kill_the_requester
        remote = configure(tmp_path_factory.mktemp("remote"), feeds, dask.address)
        stats = run(remote, "crawl")
        yield SimpleNamespace(
            local=local, remote=remote, stats=stats, sites=sites, unnamed=unnamed, owners=before_the_kill
        )


def test_the_result_equals_a_local_crawl_though_a_worker_was_killed(crawls):
    found = contents(crawls.remote)
    assert len(found) == 11
    assert len({image["photo"] for row in found.values() for image in row["images"]} - {None}) == 2
    assert found == contents(crawls.local)
    assert len(crawls.sites[0].requested("/2")) == 2


def test_each_host_has_one_worker_and_its_pace_holds(crawls):
    [first], [second] = crawls.owners
    assert first is not second
    for site in crawls.sites:
        assert min(later.at - earlier.at for earlier, later in pairwise(site.hits)) >= DELAY
        assert len(site.requested("/robots.txt")) == 1
    assert not crawls.sites[0].requested("/secret")


def test_workers_guard_addresses_and_set_bad_items_aside(crawls):
    assert not crawls.unnamed.hits
    assert crawls.stats.skipped["photos: private address"] == 1
    assert crawls.stats.skipped["pages, with the feed's entry kept: set aside: reading it crashed"] == 1


def test_dask_is_needed_only_when_there_is_work(crawls, monkeypatch, tmp_path):
    (tmp_path / "dask.py").write_text("raise ImportError")
    monkeypatch.syspath_prepend(tmp_path)  # for the crawl's process
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert run(crawls.remote, "crawl").sources_reached == 2
    with open_archive(crawls.remote.data) as archive:
        archive.db.execute("DELETE FROM vectors")  # which the first crawl has computed
    with pytest.raises(NewsblasterError, match=r"(?s)newsblaster\[cluster\].*What was crawled is kept"):
        run(crawls.remote, "build")


def test_vectors_equal_local_ones_though_a_worker_is_killed(dask, encoders, tmp_path, monkeypatch):
    dask.ensure_workers(2)
    killed = tmp_path / "killed"

    def die_once(text):
        if text == "Rovers won." and not killed.exists():
            killed.touch()
            os._exit(1)

    before_encoding(monkeypatch, die_once)
    remote, texts = DaskEncoders(dask.address), ["A ferry ran aground.", "Rovers won.", "Rates rose."]
    assert np.array_equal(remote.texts(texts), encoders.texts(texts))
    assert killed.exists()

    photo, damaged = tmp_path / "photo.jpg", tmp_path / "damaged.jpg"
    photo.write_bytes(jpeg(data.rocket()).body)
    [theirs], [ours] = remote.photo_encodings([photo]), encoders.photo_encodings([photo])
    assert all(map(np.array_equal, theirs, ours))
    damaged.write_bytes(b"no image")
    with pytest.raises(UnusableInputError, match=r"damaged\.jpg is not a readable image"):
        remote.photos([damaged])


def test_workers_of_another_release_are_refused(dask, monkeypatch):
    dask.ensure_workers(1)
    monkeypatch.setattr("newsblaster.distributed.connection.RELEASE", "99.0")
    with pytest.raises(
        ModelUnavailableError, match=r"worker at .* has Newsblaster \d.*Restart it with 99\.0"
    ):
        DaskEncoders(dask.address).texts(["A ferry ran aground."])


def test_no_input_is_blamed_if_workers_die_whatever_they_encode(dask, monkeypatch):
    dask.ensure_workers(1)
    give_up_tasks(monkeypatch, lambda _: True)
    with pytest.raises(ModelUnavailableError, match="keep dying as they encode sentences"):
        DaskEncoders(dask.address).texts(["A ferry ran aground.", "Rovers won."])


def test_a_photo_that_costs_its_worker_every_time_is_set_aside(dask, encoders, tmp_path, monkeypatch, caplog):
    dask.ensure_workers(1)
    fatal, sound = photos = [tmp_path / "fatal.jpg", tmp_path / "sound.jpg"]
    fatal.write_bytes(jpeg(data.coffee()).body)
    sound.write_bytes(jpeg(data.rocket()).body)
    give_up_tasks(monkeypatch, lambda image: image.name == str(fatal))
    remote = DaskEncoders(dask.address)
    for _ in range(2):
        vectors = remote.photos(photos)
        assert not vectors[0].any()
        assert np.array_equal(vectors[1:], encoders.photos([sound]))
    assert caplog.messages == [f"Set aside, as encoding it kills Dask's workers: {fatal}"]


def test_a_worker_that_lacks_the_model_is_named(dask, tmp_path, monkeypatch):
    dask.ensure_workers(1)
    monkeypatch.chdir(tmp_path)
    (folder := Path("model")).mkdir()
    (folder / "model.safetensors").write_bytes(b"weights")
    with pytest.raises(
        ModelUnavailableError, match=r"worker at tcp://\S+ failed: The model folder model has no"
    ):
        DaskEncoders(dask.address, folder).texts(["A ferry ran aground."])


def test_a_failure_of_tls_points_to_the_certificates(dask):
    with pytest.raises(ModelUnavailableError, match=r"certificates in Dask's distributed\.comm\.tls"):
        DaskEncoders(dask.address.replace("tcp", "tls")).texts(["A ferry ran aground."])


def test_a_scheduler_without_workers_is_named(dask):
    for worker in list(dask.workers):
        dask.kill(worker)
    with (
        dask_config.set({"distributed.comm.timeouts.connect": "2s"}),
        pytest.raises(ModelUnavailableError, match=f"{dask.address} has no workers"),
    ):
        DaskEncoders(dask.address).texts(["A ferry ran aground."])


def test_an_unreachable_scheduler_costs_no_article(tmp_path, monkeypatch):
    with Site() as site, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        feeds, address = [publish(site, {"/1": article()})], f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "0.2s")
        with pytest.raises(NewsblasterError, match=f"{address} cannot be reached"):
            run(configure(tmp_path, feeds, address), "crawl")
        assert run(configure(tmp_path, feeds), "crawl").articles == 1


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Head:9000", "tcp://head:9000"), ("TLS://head/", "tls://head:8786"), ("http://head:8787", None)],
)
def test_the_address_as_people_type_it(tmp_path, typed, meant):
    feeds = ["http://127.0.0.1/feed"]
    if meant:
        assert configure(tmp_path, feeds, typed).compute.scheduler == meant
    else:
        with pytest.raises(InputError, match="not the address of a Dask scheduler"):
            configure(tmp_path, feeds, typed)
