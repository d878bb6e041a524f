"""Makes two WebP thumbnails from a downloaded image."""

import hashlib
import warnings
from contextlib import suppress
from io import BytesIO

from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from crawler.errors import ExcludedError
from crawler.records import Thumbnails

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
MAX_PIXELS = 25_000_000
MAX_JPEG_PIXELS = 50_000_000  # A JPEG can be decoded at a fraction of its size.
LARGE_SIDE = 800
SMALL_SIDE = 400
MIN_SHORT_SIDE = 100
MIN_LONG_SIDE = 180
MAX_ICON_SIDE = 200
MAX_ASPECT = 3.5
MIN_CONTRAST = 12  # from the darkest to the brightest spot, out of 255


_TRANSPOSITIONS = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def make_thumbnails(content: bytes) -> Thumbnails:
    """Raises `ExcludedError` for an image that is damaged, too large, or not a photo."""
    try:
        with (
            # The warnings are about publishers' faulty files, which no user can fix.
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(content), formats=FORMATS) as original,
        ):
            width, height = original.size
            _check_shape(width, height, original.format)
            original.draft(None, _fit(original.size, LARGE_SIDE))
            large = _to_srgb(_shrink(_make_opaque(original), LARGE_SIDE), original.info.get("icc_profile"))
            orientation = _orientation(original)
    except UnidentifiedImageError:
        raise ExcludedError("not an image in a known format") from None
    except Image.DecompressionBombError:
        raise ExcludedError("too many pixels") from None
    except (OSError, ValueError, SyntaxError, RuntimeError):
        raise ExcludedError("damaged image") from None
    if orientation in _TRANSPOSITIONS:
        large = large.transpose(_TRANSPOSITIONS[orientation])
        width, height = (height, width) if orientation >= 5 else (width, height)
    small = _shrink(large, SMALL_SIDE)
    if _is_blank(small):
        raise ExcludedError("blank image")
    return Thumbnails(
        hashlib.sha256(content).hexdigest(), width, height, _encode_webp(large), _encode_webp(small)
    )


def _check_shape(width: int, height: int, image_format: str | None) -> None:
    short, long = sorted((width, height))
    if width * height > (MAX_JPEG_PIXELS if image_format in ("JPEG", "MPO") else MAX_PIXELS):
        raise ExcludedError("too many pixels")
    if short < MIN_SHORT_SIDE or long < MIN_LONG_SIDE or short == long <= MAX_ICON_SIDE:
        raise ExcludedError("icon-sized")
    if long > MAX_ASPECT * short:
        raise ExcludedError("shaped like a logo or banner")


def _orientation(image: Image.Image) -> int:
    """Reads the EXIF orientation. `ImageOps.exif_transpose` would lose a photo over one damaged tag."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # noqa: BLE001 (a damaged tag raises errors of any kind)
        return 1


def _fit(size: tuple[int, int], side: int) -> tuple[int, int]:
    scale = min(1, side / max(size))
    return round(size[0] * scale), round(size[1] * scale)


def _shrink(image: Image.Image, side: int) -> Image.Image:
    # With this gap, whole factors are taken by averaging, which is several times faster than a filter.
    return image.resize(_fit(image.size, side), Image.Resampling.HAMMING, reducing_gap=1)


def _make_opaque(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # A plain conversion would clip 16-bit levels to white.
        return image.point(lambda level: level / 256).convert("L")
    if image.has_transparency_data:
        background = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(background, image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("RGB", "CMYK", "L") else image.convert("RGB")


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Converts to sRGB. Thumbnails carry no colour profile, so an Adobe RGB photo would look dull."""
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):
            source = ImageCms.ImageCmsProfile(BytesIO(profile))
            if "sRGB" not in ImageCms.getProfileDescription(source):
                srgb = ImageCms.createProfile("sRGB")
                image = ImageCms.profileToProfile(image, source, srgb, outputMode="RGB") or image
    return image if image.mode == "RGB" else image.convert("RGB")


def _is_blank(image: Image.Image) -> bool:
    bands = image.reduce(4).split()
    levels = ([level for level, count in enumerate(band.histogram()) if count] for band in bands)
    return all(used[-1] - used[0] < MIN_CONTRAST for used in levels)


def _encode_webp(image: Image.Image) -> bytes:
    buffer = BytesIO()
    image.save(buffer, "WEBP", quality=75, method=0)
    return buffer.getvalue()
