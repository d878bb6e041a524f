import numpy as np
import pytest
from sklearn.base import clone

from pipeline.annotate import methods
from pipeline.annotate.classic import ESTIMATORS
from pipeline.annotate.default import ridge
from pipeline.annotate.records import CaptionTerms, Relation
from pipeline.encoders import l2_normalize
from pipeline.errors import UnusableInputError
from tests.photographs import photograph, share


def fit_default(encoders, folder, photos, captions):
    return clone(methods.build_annotator("default", encoders)).fit(
        [photograph(folder, *names) for names in photos], captions
    )


def test_words_that_mean_nothing_to_siglip_are_learned_with_their_regions(encoders, tmp_path):
    code = {"cat": "zork", "grass": "blick", "bricks": "wug"}
    photos = [("cat", "grass"), ("bricks", "cat"), ("grass", "bricks"), ("cat",), ("grass",), ("bricks",)]
    model = fit_default(
        encoders, tmp_path, photos, [CaptionTerms(tuple(map(code.get, names))) for names in photos]
    )
    [(keywords, regions)] = methods.annotate_photos(model, [photograph(tmp_path, "grass", "cat")])
    assert {word for word, _ in keywords[:2]} == {"zork", "blick"}
    assert share(regions, "blick", slice(14)) > 0.8
    assert share(regions, "zork", slice(14, None)) > 0.8


@pytest.mark.parametrize(("upper", "lower"), [("wug", "blick"), ("blick", "wug")])
def test_a_relation_tells_apart_words_that_always_come_together(encoders, tmp_path, upper, lower):
    caption = CaptionTerms(("wug", "blick"), (Relation(upper, "above", lower),))
    model = fit_default(encoders, tmp_path, [("bricks", "grass")], [caption])
    [regions] = model.name_regions([photograph(tmp_path, "grass", "bricks")])
    assert share(regions, upper, slice(14, None)) > 0.8


def test_partitioned_ridge_stays_accurate(monkeypatch):
    points = l2_normalize(np.random.default_rng(0).normal(size=(600, 3)).astype(np.float32))
    monkeypatch.setattr(ridge, "MAX_PARTITION_SIZE", 200)
    model = ridge.KernelRidge(points[:500], points[:500, :1], gamma=4, alpha=0.01)
    assert model.predict(points[500:]) == pytest.approx(points[500:, :1], abs=0.03)


def test_every_method_has_a_name_and_wrong_ones_are_refused(encoders):
    assert set(methods.METHOD_NAMES) == {"default", *ESTIMATORS}
    with pytest.raises(UnusableInputError, match="Choose from"):
        methods.build_annotator("oracle", encoders)
    with pytest.raises(UnusableInputError, match="balanced"):
        methods.build_annotator("default", encoders, options={"balanced": "2"})
