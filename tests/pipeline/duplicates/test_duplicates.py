import io
from importlib.resources import files
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageEnhance, ImageOps
from skimage import data

from pipeline.duplicates import MAX_BYTES, fingerprint, is_duplicate

pytestmark = pytest.mark.filterwarnings("error")

PHOTOS = {
    name: ImageOps.fit(Image.fromarray(getattr(data, name)()).convert("RGB"), (600, 400))
    for name in ("astronaut", "coffee", "chelsea", "rocket", "camera", "coins")
}


def reencode(image, file_format, quality):
    buffer = io.BytesIO()
    image.save(buffer, file_format, quality=quality, method=0)
    return Image.open(buffer)


def thumbnail_fingerprint(image):
    return fingerprint(reencode(ImageOps.contain(image, (400, 400)), "WEBP", 75))


def would_merge(one, other):
    assert is_duplicate(one.data, other.data) == is_duplicate(other.data, one.data)
    return bool(set(one.keys) & set(other.keys)) and is_duplicate(one.data, other.data)


def with_logo(image, corner):
    marked = image.copy()
    ImageDraw.Draw(marked).text(corner, "NEWS", "yellow", font_size=28, stroke_width=4, stroke_fill="navy")
    return marked


def chart(heights, colour="navy", title="Weekly poll"):
    image = Image.new("RGB", (600, 400), "white")
    draw = ImageDraw.Draw(image)
    draw.text((300, 50), title, "black", anchor="mm", font_size=40)
    for n, height in enumerate(heights):
        draw.rectangle((70 + 80 * n, 360 - height, 120 + 80 * n, 360), colour)
    return image


EDITS = {
    "half the size": lambda image: image.reduce(2),
    "poor JPEG": lambda image: reencode(image, "JPEG", 35),
    "trimmed": lambda image: image.crop((25, 8, 590, 380)),
    "16:9 from the top": lambda image: image.crop((0, 0, 600, 338)),
    "4:3": lambda image: image.crop((33, 0, 566, 400)),
    "square": lambda image: image.crop((100, 0, 500, 400)),
    "square from the left": lambda image: image.crop((0, 0, 400, 400)),
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.08),
    "gamma": lambda image: image.point(lambda level: 255 * (level / 255) ** 1.15),
    "logo": lambda image: with_logo(image, (505, 355)),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("name", PHOTOS)
def test_an_edited_photo_is_a_duplicate(name, edit):
    assert would_merge(thumbnail_fingerprint(PHOTOS[name]), thumbnail_fingerprint(EDITS[edit](PHOTOS[name])))


def test_two_publishers_may_each_crop_a_photo_and_add_a_logo():
    wide, square = (EDITS[edit](PHOTOS["coffee"]) for edit in ("16:9 from the top", "square"))
    assert would_merge(
        thumbnail_fingerprint(with_logo(wide, (15, 10))), thumbnail_fingerprint(with_logo(square, (310, 10)))
    )


def test_an_image_whose_detail_lies_along_the_horizon_is_recognized():
    image = Image.new("RGB", (600, 400), "lightblue")
    image.paste(PHOTOS["astronaut"].crop((0, 260, 600, 284)), (0, 220))
    assert would_merge(thumbnail_fingerprint(image), thumbnail_fingerprint(EDITS["16:9 from the top"](image)))


def test_different_photos_share_no_key_and_are_not_duplicates():
    for one, other in combinations(map(thumbnail_fingerprint, PHOTOS.values()), 2):
        assert not set(one.keys) & set(other.keys)
        assert not is_duplicate(one.data, other.data)


def test_two_frames_of_one_scene_stay_apart():
    left, right = (Image.open(files("skimage") / f"data/motorcycle_{eye}.png") for eye in ("left", "right"))
    assert not is_duplicate(thumbnail_fingerprint(left).data, thumbnail_fingerprint(right).data)


@pytest.mark.parametrize("name", PHOTOS)
def test_a_frame_in_which_only_the_subject_moved_is_not_a_duplicate(name):
    moved = PHOTOS[name].copy()
    moved.paste(moved.crop((260, 140, 340, 260)), (272, 140))
    assert not is_duplicate(thumbnail_fingerprint(PHOTOS[name]).data, thumbnail_fingerprint(moved).data)


@pytest.mark.parametrize(
    "change",
    [{"heights": [90, 150, 215, 120, 240, 60]}, {"colour": "darkred"}, {"title": "Weekly toll"}],
    ids=["one bar", "colour", "one letter"],
)
def test_graphics_from_one_template_stay_apart(change):
    usual = {"heights": [90, 150, 200, 120, 240, 60]}
    assert not is_duplicate(
        thumbnail_fingerprint(chart(**usual)).data, thumbnail_fingerprint(chart(**usual | change)).data
    )


def test_a_flat_image_is_a_duplicate_only_of_itself():
    grey, again, darker = (
        thumbnail_fingerprint(Image.new("L", (600, 400), level)) for level in (128, 128, 110)
    )
    assert would_merge(grey, again)
    assert not is_duplicate(grey.data, darker.data)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    size=st.tuples(st.integers(1, 500), st.integers(1, 500)),
    mode=st.sampled_from(["1", "L", "P", "RGB", "RGBA", "CMYK"]),
    grain=st.integers(1, 80),
)
def test_any_image_gives_a_small_fingerprint_that_can_be_compared(size, mode, grain):
    noise = np.random.default_rng(grain).integers(0, 2, (grain, grain, 3), np.uint8) * 255
    image = Image.fromarray(noise).resize(size, Image.Resampling.NEAREST).convert(mode)
    result = fingerprint(image)
    assert len(result.data) <= MAX_BYTES
    assert 0 < len(result.keys) < 50
    assert all(-(2**63) <= key < 2**63 for key in result.keys)
    assert would_merge(result, fingerprint(image.copy()))
    assert not would_merge(result, fingerprint(PHOTOS["chelsea"]))
