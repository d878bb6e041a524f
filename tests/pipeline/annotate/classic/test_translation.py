import numpy as np
import pytest

from pipeline.annotate.classic.translation import Translation, learn_lexicon
from pipeline.annotate.records import Wording
from pipeline.errors import UnusableInputError
from pipeline.progress import silent
from tests.pipeline.annotate.classic.scenes import album, halves


def test_recovers_a_planted_lexicon():
    random = np.random.default_rng(0)
    planted = np.eye(10)[np.arange(30) % 10]
    seen = (random.random((300, 30)) < 0.12).astype(float)
    lexicon, _ = learn_lexicon(seen, seen @ planted, 100, silent)
    assert np.abs(lexicon - planted).max() < 0.1


def test_refuses_to_name_what_has_no_steady_word(tmp_path, training):
    photos, _ = album(tmp_path, [("road", "road")] * 8)
    strays = [Wording((word,)) for word in ("sky", "grass", "sand", "brick", "sky", "grass", "sand", "rare")]
    translation = Translation(None, refuse_below=0.5, blobs=5).fit(training[0] + photos, training[1] + strays)
    assert translation.name_regions(photos[:1])[0].words[0] is None
    assert not translation.predict_proba(photos[:1]).any()
    assert halves(translation.name_regions(training[0][:1])[0]) == ("sky", "grass")
    assert translation.lexicon_[:, translation.words_ == "rare"].max() < 1e-6


def test_says_so_when_it_would_refuse_everything(training):
    with pytest.raises(UnusableInputError, match="Choose a lower value"):
        Translation(None, refuse_below=0.9, blobs=1).fit(*training)


def test_merges_words_that_it_cannot_tell_apart(training):
    photos, wordings = training
    wordings = [
        Wording((*said.words, "lawn")) if "grass" in said.words and n % 7 else said
        for n, said in enumerate(wordings)
    ]
    translation = Translation(None, merge_words_within=1).fit(photos, wordings)
    assert translation.merged_words_ == [("grass", "lawn")]
    assert halves(translation.name_regions(photos[:1])[0]) == ("sky", "grass")
    assert translation.predict_proba(photos[:1]).sum() == pytest.approx(1, abs=1e-4)


def test_merges_neighbours_with_one_name(training):
    photos = training[0][:2]
    apart, merged = (
        Translation(None, merge_regions=merge).fit(photos, [Wording(("land",))] * 2).name_regions(photos)[0]
        for merge in (False, True)
    )
    assert len(apart.words) > 1
    assert merged.words == ("land",)
    assert not merged.mask.any()
