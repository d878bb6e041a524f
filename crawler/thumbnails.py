"""Downloaded bytes in, two WebP thumbnails out."""

import hashlib
from contextlib import suppress
from io import BytesIO

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from crawler.failures import Unwanted
from crawler.records import Thumbnails

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
MAX_PIXELS = 50_000_000
LARGE_SIDE = 800
SMALL_SIDE = 400
MIN_SHORT_SIDE = 100
MIN_LONG_SIDE = 180
MAX_ASPECT = 3.5
MIN_CONTRAST = 12  # of 255, between the darkest and the brightest spot


def make_thumbnails(content: bytes) -> Thumbnails:
    """Raises `Unwanted` for what is damaged, too large, or no photo."""
    try:
        with Image.open(BytesIO(content), formats=FORMATS) as original:
            width, height = original.size
            _check_shape(width, height)
            original.draft(None, _fitted(original.size, LARGE_SIDE))
            if original.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
                width, height = height, width
            ImageOps.exif_transpose(original, in_place=True)
            large = _in_srgb(_shrunk(_opaque(original), LARGE_SIDE), original.info.get("icc_profile"))
    except UnidentifiedImageError:
        raise Unwanted("not a picture in a known format") from None
    except Image.DecompressionBombError:
        raise Unwanted("too many pixels") from None
    except (OSError, ValueError, SyntaxError):
        raise Unwanted("damaged picture") from None
    small = _shrunk(large, SMALL_SIDE)
    if _is_blank(small):
        raise Unwanted("blank picture")
    return Thumbnails(hashlib.sha256(content).hexdigest(), width, height, _webp(large), _webp(small))


def _check_shape(width: int, height: int) -> None:
    short, long = sorted((width, height))
    if width * height > MAX_PIXELS:
        raise Unwanted("too many pixels")
    if short < MIN_SHORT_SIDE or long < MIN_LONG_SIDE:
        raise Unwanted("too small for a photo")
    if long > MAX_ASPECT * short:
        raise Unwanted("shaped like a logo or banner")


def _fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    scale = min(1, side / max(size))
    return round(size[0] * scale), round(size[1] * scale)


def _shrunk(picture: Image.Image, side: int) -> Image.Image:
    # With this gap, whole factors are taken by averaging, which is several times faster than a filter.
    return picture.resize(_fitted(picture.size, side), Image.Resampling.HAMMING, reducing_gap=1)


def _opaque(picture: Image.Image) -> Image.Image:
    if picture.mode == "I;16":  # a plain conversion would clip it to white
        return picture.point(lambda level: level / 256).convert("L")
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
    return picture if picture.mode in ("RGB", "CMYK", "L") else picture.convert("RGB")


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    """Thumbnails carry no colour profile, and without one an Adobe RGB photo would look dull."""
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):
            source = ImageCms.ImageCmsProfile(BytesIO(profile))
            if "sRGB" not in ImageCms.getProfileDescription(source):
                srgb = ImageCms.createProfile("sRGB")
                picture = ImageCms.profileToProfile(picture, source, srgb, outputMode="RGB") or picture
    return picture if picture.mode == "RGB" else picture.convert("RGB")


def _is_blank(picture: Image.Image) -> bool:
    bands = picture.reduce(4).split()
    levels = ([level for level, count in enumerate(band.histogram()) if count] for band in bands)
    return all(used[-1] - used[0] < MIN_CONTRAST for used in levels)


def _webp(picture: Image.Image) -> bytes:
    buffer = BytesIO()
    picture.save(buffer, "WEBP", quality=75, method=0)
    return buffer.getvalue()
