import struct

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from pipeline.errors import UnusableInputError
from pipeline.images import open_image

RAMP = Image.linear_gradient("L")
SCENE = Image.merge("RGB", [RAMP, RAMP.rotate(90), Image.radial_gradient("L")]).resize((90, 60))
GREY = SCENE.convert("L")


@pytest.fixture
def round_trip(tmp_path):
    def save_and_open(image, file_format, **options):
        image.save(tmp_path / "image", file_format, **options)
        return open_image(tmp_path / "image", 60)

    return save_and_open


def looks_like(image, expected):
    actual, target = np.asarray(image, int), np.asarray(expected.convert("RGB"), int)
    return actual.shape == target.shape and np.abs(actual - target).mean() < 4


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_an_image_is_turned_upright(round_trip, file_format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert looks_like(round_trip(GREY.rotate(90, expand=True), file_format, exif=exif.tobytes()), GREY)


def test_damaged_metadata_is_ignored(round_trip):
    assert looks_like(round_trip(SCENE, "PNG", exif=b"Exif\0\0nonsense", icc_profile=b"nonsense"), SCENE)
    sideways, resolution_as_text = (274, 3, 1, b"\6"), (282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHI4sHHI4sI", 8, 2, *sideways, *resolution_as_text, 0)
    assert looks_like(round_trip(SCENE.rotate(90, expand=True), "JPEG", exif=exif), SCENE)


@pytest.mark.parametrize(("file_format", "order"), [("PNG", "<u2"), ("TIFF", "<u2"), ("TIFF", ">u2")])
def test_sixteen_bits_are_scaled(round_trip, file_format, order):
    assert looks_like(
        round_trip(Image.fromarray((np.asarray(GREY, int) * 257).astype(order)), file_format), GREY
    )


@pytest.mark.parametrize("file_format", ["PNG", "GIF", "TIFF"])
def test_transparent_pixels_turn_white(round_trip, file_format):
    transparent = SCENE.convert("RGBA")
    transparent.paste((0, 255, 0, 0), (0, 0, 30, 30))
    assert round_trip(transparent, file_format).getpixel((10, 10)) == (255, 255, 255)


def test_a_colour_profile_is_applied(round_trip):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    profile = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    assert looks_like(round_trip(Image.merge("RGB", SCENE.split()[::-1]), "PNG", icc_profile=profile), SCENE)


@pytest.mark.parametrize(
    ("image", "file_format", "reason"),
    [(SCENE, "EPS", "none of AVIF"), (GREY.convert("F"), "TIFF", "16 bits")],
)
def test_an_unsupported_image_is_rejected(round_trip, image, file_format, reason):
    with pytest.raises(UnusableInputError, match=reason):
        round_trip(image, file_format)
