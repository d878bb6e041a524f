import numpy as np
import pytest

from pipeline.annotate.classic.translation import Translation, learn_lexicon
from pipeline.annotate.records import CaptionTerms
from pipeline.errors import UnusableInputError
from pipeline.progress import silent
from tests.pipeline.annotate.classic.scenes import draw_photos, names_of_halves


def test_recovers_a_planted_lexicon():
    rng = np.random.default_rng(0)
    planted = np.eye(10)[np.arange(30) % 10]
    blob_counts = (rng.random((300, 30)) < 0.12).astype(float)
    lexicon, _ = learn_lexicon(blob_counts, blob_counts @ planted, 100, silent)
    assert np.abs(lexicon - planted).max() < 0.1


def test_a_blob_with_no_consistent_word_gets_no_name(tmp_path, training):
    photos, _ = draw_photos(tmp_path, [("road", "road")] * 8)
    strays = [
        CaptionTerms((word,)) for word in ("sky", "grass", "sand", "brick", "sky", "grass", "sand", "rare")
    ]
    translation = Translation(None, refuse_below=0.5, blobs=5).fit(training[0] + photos, training[1] + strays)
    assert translation.name_regions(photos[:1])[0].words[0] is None
    assert not translation.predict_proba(photos[:1]).any()
    assert names_of_halves(translation.name_regions(training[0][:1])[0]) == ("sky", "grass")
    assert translation.lexicon_[:, translation.words_ == "rare"].max() < 1e-6


def test_a_threshold_that_refuses_every_blob_is_an_error(training):
    with pytest.raises(UnusableInputError, match="Choose a lower value"):
        Translation(None, refuse_below=0.9, blobs=1).fit(*training)


def test_merges_words_that_it_cannot_tell_apart(training):
    photos, captions = training
    captions = [
        CaptionTerms((*caption.words, "lawn")) if "grass" in caption.words and n % 7 else caption
        for n, caption in enumerate(captions)
    ]
    translation = Translation(None, merge_words_within=1).fit(photos, captions)
    assert translation.merged_words_ == [("grass", "lawn")]
    assert names_of_halves(translation.name_regions(photos[:1])[0]) == ("sky", "grass")
    assert translation.predict_proba(photos[:1]).sum() == pytest.approx(1, abs=1e-4)


def test_merges_neighbours_with_one_name(training):
    photos = training[0][:2]
    apart, merged = (
        Translation(None, merge_regions=merge)
        .fit(photos, [CaptionTerms(("land",))] * 2)
        .name_regions(photos)[0]
        for merge in (False, True)
    )
    assert len(apart.words) > 1
    assert merged.words == ("land",)
    assert not merged.mask.any()
