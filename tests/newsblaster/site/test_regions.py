import numpy as np

from newsblaster.site.regions import build_highlights
from newsblaster.store.annotations import StoredRegions
from newsblaster.store.keywords import EffectiveKeyword


def test_slivers_specks_and_scattered_regions_are_not_offered():
    words = [None, "boat", "rope", "bird", "flag"]
    mask = np.zeros((28, 28), np.uint8)
    mask[2:10, 2:10] = mask[25:27, 2:4] = 1  # solid, with a speck apart
    mask[12] = 2
    mask[2:5, 20:23] = 3
    for left in 1, 10, 19:
        mask[15:21, left : left + 6] = 4
    stored = StoredRegions([row.tobytes() for row in mask], words, [("boat", "above", "rope")])
    highlights = build_highlights(stored, [EffectiveKeyword(word, 0.9, False) for word in words[1:]])
    assert (highlights.spots, highlights.relations) == ({"boat": 0}, [])
    assert highlights.shapes == ["".join(f"M2 {top}H10V{top + 1}H2z" for top in range(2, 10))]
