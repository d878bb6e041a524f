"""Model-written captions, and drawn images that go with them."""

from itertools import product

import numpy as np
from PIL import Image

from pipeline.classify.records import Category, MethodSpec, Sample, Task
from pipeline.classify.registry import TrainingResources, build_classifier

PHRASES = {
    "crime": (
        ["Detectives arrest a suspect", "Officers handcuff a robber", "Detectives question a burglar"],
        ["outside the courthouse", "after the robbery", "near the prison"],
    ),
    "disaster": (
        ["Rescuers search the rubble", "Firefighters battle a blaze", "Rescuers carry a survivor"],
        ["after the earthquake", "during the flood", "near the wreckage"],
    ),
    "politics": (
        ["Senators debate the budget", "Ministers sign a treaty", "Senators greet the voters"],
        ["before the election", "at the summit", "inside the parliament"],
    ),
}
CAPTIONS = {label: [f"{a} {b}." for a, b in product(*parts)] for label, parts in PHRASES.items()}
TASK = Task("event", "Event", "photo", tuple(Category(label, label.title()) for label in PHRASES))


def make_classifier(method, *, unlabelled_samples=(), task=TASK, **options):
    return build_classifier(MethodSpec(method, options), TrainingResources(task, None, unlabelled_samples))


def caption_samples(*captions):
    return [Sample(caption=caption) for caption in captions]


def draw_image(path, label, seed):
    """Draws an image whose colour and direction of light depend on its class."""
    kind = list(PHRASES).index(label)
    y, x = np.mgrid[:48, :64]
    light = 0.4 + [x, y, 63 - x][kind] / 120
    noise = np.random.default_rng([kind, seed]).normal(0, 4, (48, 64, 3))
    Image.fromarray(np.uint8(light[..., None] * np.roll([220, 90, 60], kind) + noise)).save(path)
    return path
