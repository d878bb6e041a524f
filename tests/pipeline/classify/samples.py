"""Model-written samples, none of which is among the seed examples."""

from dataclasses import replace

from pipeline.classify.records import Category, LabelledSample, Sample

HEADLINES = {
    "us": "Wisconsin legislature overrides the governor's veto of a school funding bill",
    "world": "Ethiopia and Eritrea mass troops along their border, diplomats say",
    "finance": "Grocer's shares jump after quarterly earnings top analysts' estimates",
    "entertainment": "Veteran actress returns to the screen in a romantic comedy",
    "scitech": "Astronomers detect water vapour around a distant planet",
    "sports": "Goalkeeper saves two penalties to send Ajax into the cup final",
}
CAPTIONS = {
    "politics": "The Danish prime minister greets her Polish counterpart before a summit in Copenhagen.",
    "struggle": "Infantrymen shelter from mortar fire during an offensive against the rebels.",
    "disaster": "Floodwater covers a suburb of Brisbane after the cyclone.",
    "crime": "A man convicted of armed robbery is escorted from the courthouse in handcuffs.",
    "other": "A potter shapes a vase in her workshop.",
}
STRUGGLES = [
    f"{scene} in {place}."
    for place in ("Mali", "Yemen", "Colombia", "Georgia")
    for scene in (
        "Soldiers fire artillery at rebel positions",
        "Protesters flee tear gas during a riot",
        "Militants launch a mortar attack on troops",
        "Demonstrators clash with security forces at a barricade",
    )
]


def label_captions(captions, label):
    return [LabelledSample(Sample(caption=caption), label) for caption in captions]


def predict_labels(model, texts, field="caption"):
    return [prediction.label for prediction in model.predict([Sample(**{field: text}) for text in texts])]


def edit_categories(task, *added, without=()):
    kept = [category for category in task.categories if category.id not in without]
    return replace(task, categories=(*kept, *(Category(name.lower(), name, text) for name, text in added)))
