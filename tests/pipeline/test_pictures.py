import struct

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from pipeline.errors import UnusableInputError
from pipeline.pictures import open_picture

RAMP = Image.linear_gradient("L")
SCENE = Image.merge("RGB", [RAMP, RAMP.rotate(90), Image.radial_gradient("L")]).resize((90, 60))
GREY = SCENE.convert("L")


@pytest.fixture
def reopened(tmp_path):
    def save_and_open(picture, form, **options):
        picture.save(tmp_path / "picture", form, **options)
        return open_picture(tmp_path / "picture", 60)

    return save_and_open


def looks_like(picture, expected):
    found, wanted = np.asarray(picture, int), np.asarray(expected.convert("RGB"), int)
    return found.shape == wanted.shape and np.abs(found - wanted).mean() < 4


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_a_picture_is_turned_upright(reopened, form):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert looks_like(reopened(GREY.rotate(90, expand=True), form, exif=exif.tobytes()), GREY)


def test_damaged_metadata_does_not_cost_the_picture(reopened):
    assert looks_like(reopened(SCENE, "PNG", exif=b"Exif\0\0nonsense", icc_profile=b"nonsense"), SCENE)
    sideways, resolution_as_text = (274, 3, 1, b"\6"), (282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHI4sHHI4sI", 8, 2, *sideways, *resolution_as_text, 0)
    assert looks_like(reopened(SCENE.rotate(90, expand=True), "JPEG", exif=exif), SCENE)


@pytest.mark.parametrize(("form", "order"), [("PNG", "<u2"), ("TIFF", "<u2"), ("TIFF", ">u2")])
def test_sixteen_bits_are_scaled(reopened, form, order):
    assert looks_like(reopened(Image.fromarray((np.asarray(GREY, int) * 257).astype(order)), form), GREY)


@pytest.mark.parametrize("form", ["PNG", "GIF", "TIFF"])
def test_what_is_transparent_turns_white(reopened, form):
    cut_out = SCENE.convert("RGBA")
    cut_out.paste((0, 255, 0, 0), (0, 0, 30, 30))
    assert reopened(cut_out, form).getpixel((10, 10)) == (255, 255, 255)


def test_a_colour_profile_is_heeded(reopened):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    profile = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    assert looks_like(reopened(Image.merge("RGB", SCENE.split()[::-1]), "PNG", icc_profile=profile), SCENE)


@pytest.mark.parametrize(
    ("picture", "form", "reason"), [(SCENE, "EPS", "none of AVIF"), (GREY.convert("F"), "TIFF", "16 bits")]
)
def test_what_cannot_be_read_rightly_is_refused(reopened, picture, form, reason):
    with pytest.raises(UnusableInputError, match=reason):
        reopened(picture, form)
