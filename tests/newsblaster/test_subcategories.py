from newsblaster.stages.subcategories import predict_tasks
from pipeline.classify.records import Sample
from pipeline.classify.taxonomy import DISASTER, EVENT
from pipeline.classify.training import train
from tests.pipeline.classify.samples import CAPTIONS


def test_the_image_model_reads_only_the_captions_whose_subcategory_is_shown(encoders, monkeypatch):
    models = [train(task, encoders) for task in (EVENT, DISASTER)]
    groups = {event: [Sample(caption=caption)] for event, caption in CAPTIONS.items()}
    read, prompts = [], encoders.prompts
    monkeypatch.setattr(encoders, "prompts", lambda texts: prompts(read.extend(texts) or texts))

    found = predict_tasks(models, groups, {"event": {"crime": "disaster"}})["disaster"]
    assert set(read).intersection(CAPTIONS.values()) == {CAPTIONS["disaster"], CAPTIONS["crime"]}
    assert found.keys() == groups.keys()
    shown = ["disaster", "crime"]
    in_full = models[1].predict_groups([groups[item] for item in shown])
    assert [found[item].label for item in shown] == [prediction.label for prediction in in_full]
