"""Times publishing on a large made-up archive: `python -m tests.newsblaster.site.measure EMPTY_FOLDER`."""

import os
import random
import resource
import sys
import time
from datetime import timedelta
from pathlib import Path

import numpy as np

from newsblaster.store.vectors import StoredVectorCache
from pipeline.encoders.repository import ModelRepository
from pipeline.encoders.vectors import STORAGE_DTYPE
from tests.newsblaster.site.newsroom import open_newsroom

RUNS = 50
STORIES_PER_RUN = 1000  # of two articles and one new photo each
rng, noise = random.Random(0), np.random.default_rng(0)
WORDS = ["".join(rng.choices("etaoinshrdlucmfwyp", k=rng.randint(2, 9))) for _ in range(30_000)]
THEMES = noise.normal(size=(200, 768))


def sentence(length):
    return " ".join(WORDS[int(len(WORDS) ** rng.random()) - 1] for _ in range(length)).capitalize()


def new_photo(room):
    tasks = room.config.tasks
    photo = room.photo(**{key: rng.choice(task.labels) for key, task in tasks.items() if key != "section"})
    file = room.archive.value("SELECT file FROM photos WHERE id = ?", photo)
    vector = rng.choice(THEMES) + noise.normal(scale=0.6, size=768)
    stored = {file: (vector / np.linalg.norm(vector)).astype(STORAGE_DTYPE).tobytes()}
    StoredVectorCache(room.archive).put(f"{ModelRepository(room.config.image_model).stamp}/photo", stored)
    return photo


def add_run(room, photos):
    """Adds one run's stories. One in fifty reuses an old photo, and one in ten continues from yesterday."""
    with room.archive.transaction():
        newest = room.archive.value("SELECT coalesce(max(id), 0) FROM stories")
        for number in range(STORIES_PER_RUN):
            photos.append(new_photo(room))
            shows = {photos[-1], rng.choice(photos) if number % 50 == 0 else photos[-1]}
            story = newest - number // 2 if newest and number % 10 == 0 else None
            for outlet in rng.sample(range(60), 2):
                words = {"title": sentence(10), "caption": sentence(25), "text": sentence(35)}
                story = room.report(story, outlet=f"Outlet {outlet}", shows=shows, **words)
            room.tell(story, rng.choice(room.config.tasks["section"].labels))
        room.compose()
    room.now += timedelta(days=1)


def timed(what, room):
    wall, cpu = time.monotonic(), sum(os.times()[:4])
    written = room.publish()
    wall, cpu = time.monotonic() - wall, sum(os.times()[:4]) - cpu
    print(f"{what}: {cpu:.2f} s of CPU in {wall:.2f} s, {written} files")


def main(folder):
    with open_newsroom(folder) as room:
        photos = []
        add_run(room, photos)
        timed("a first run", room)
        for _ in range(RUNS - 1):
            add_run(room, photos)
        timed("all the runs since, at once", room)
        add_run(room, photos)
        timed("one more run", room)
        timed("nothing new", room)
        room.label(photos[20_000], "event", "crime")
        timed("a photo's label", room)
        room.label(room.archive.value("SELECT max(id) - 1000 FROM stories"), "section", "sports")
        timed("a story's label", room)
        print("largest page:", max(page.stat().st_size for page in room.output.rglob("*.html")), "bytes")
        print("peak memory:", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, "MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
