import hashlib
import struct
from contextlib import suppress
from functools import cache
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageChops, ImageCms, ImageOps, ImageStat

from crawler.errors import ExcludedError
from crawler.thumbnails import FORMATS, make_thumbnails
from tests.crawler.publisher import encoded


@cache
def scene(size=(300, 200)):
    """Returns an image that looks different under every rotation and flip."""
    ramp = Image.linear_gradient("L")
    return Image.merge("RGB", [ramp, ramp.rotate(90), Image.radial_gradient("L")]).resize(size)


def opened(content):
    return Image.open(BytesIO(content), formats=["WEBP"])


def looks_like(thumbnail, expected):
    difference = ImageChops.difference(opened(thumbnail), expected.convert("RGB"))
    return opened(thumbnail).size == expected.size and max(ImageStat.Stat(difference).mean) < 4


@pytest.mark.parametrize(
    ("size", "large", "small"),
    [((3300, 2200), (800, 533), (400, 266)), ((500, 1000), (400, 800), (200, 400)), ((300, 200),) * 3],
)
def test_a_photo_is_shrunk_and_never_enlarged(size, large, small):
    content = encoded(scene(size))
    made = make_thumbnails(content)
    assert (made.digest, (made.width, made.height)) == (hashlib.sha256(content).hexdigest(), size)
    assert looks_like(made.large, scene(large))
    assert looks_like(made.small, scene(small))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright_and_loses_its_metadata(orientation):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: orientation, ExifTags.Base.Artist: "Ada Lens"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    content = encoded(scene(), exif=exif, icc_profile=profile, xmp=b"<x>Ada Lens</x>")
    upright, made = ImageOps.exif_transpose(Image.open(BytesIO(content))), make_thumbnails(content)
    assert (made.width, made.height) == upright.size
    assert looks_like(made.large, upright)
    assert not {"exif", "xmp", "icc_profile"} & {*opened(made.large).info, *opened(made.small).info}


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "WEBP"])
def test_damaged_metadata_does_not_cost_the_photo(image_format):
    content = encoded(scene(), image_format, exif=b"Exif\0\0nonsense", icc_profile=b"nonsense")
    assert looks_like(make_thumbnails(content).large, scene())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tag", [(274, 11, 1, struct.pack("<f", float("inf"))), (315, 2, 300, b"\xff")])
def test_a_damaged_tag_costs_neither_the_photo_nor_a_warning(tag):
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHI4sI", 8, 1, *tag, 0)
    assert looks_like(make_thumbnails(encoded(scene(), exif=exif)).large, scene())


@pytest.mark.parametrize(
    ("image_format", "mode"),
    [("JPEG", "CMYK"), ("JPEG", "L"), ("PNG", "RGBA"), ("PNG", "LA"), ("AVIF", "RGB")],
)
def test_colours_survive_every_format_and_mode(image_format, mode):
    original = scene().convert(mode)
    assert looks_like(make_thumbnails(encoded(original, image_format)).large, original)


def test_sixteen_bits_are_scaled_and_transparency_turns_white():
    grey = scene().convert("L")
    deep = grey.convert("I").point(lambda level: level * 256).convert("I;16")
    assert looks_like(make_thumbnails(encoded(deep, "PNG")).large, grey)
    cut_out = scene().convert("RGBA")
    cut_out.paste((0, 0, 0, 0), (0, 0, 100, 100))
    assert min(opened(make_thumbnails(encoded(cut_out, "PNG")).large).getpixel((50, 50))) > 245


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (encoded(scene((64, 48))), "icon-sized"),
        (encoded(scene((192, 192))), "icon-sized"),
        (encoded(scene((728, 120))), "logo or banner"),
        (encoded(Image.new("RGB", (600, 400), "teal")), "blank"),
        (encoded(Image.new("RGBA", (600, 400)), "PNG"), "blank"),
        (encoded(Image.new("1", (6000, 5000)), "PNG"), "too many pixels"),
        (encoded(scene(), "TIFF"), "known format"),
        (encoded(scene(), "EPS"), "known format"),
        (encoded(scene())[:2000], "damaged"),
    ],
    ids=range(9),
)
def test_what_is_no_usable_photo_is_refused(content, reason):
    with pytest.raises(ExcludedError, match=reason):
        make_thumbnails(content)


SAMPLES = {image_format: encoded(scene(), image_format) for image_format in FORMATS}


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(FORMATS), st.integers(0, 600), st.binary(min_size=1, max_size=4))
def test_a_damaged_file_gives_thumbnails_or_is_refused(image_format, start, patch):
    with suppress(ExcludedError):
        made = make_thumbnails(
            SAMPLES[image_format][:start] + patch + SAMPLES[image_format][start + len(patch) :]
        )
        assert max(opened(made.large).size) <= 800
