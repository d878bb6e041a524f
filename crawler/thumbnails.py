"""Downloaded bytes in, two WebP thumbnails out."""

import hashlib
import warnings
from contextlib import suppress
from io import BytesIO

from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from crawler.failures import Unwanted
from crawler.records import Thumbnails

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
MAX_PIXELS = 25_000_000
MAX_JPEG_PIXELS = 50_000_000  # it can be decoded at a fraction of its size
LARGE_SIDE = 800
SMALL_SIDE = 400
MIN_SHORT_SIDE = 100
MIN_LONG_SIDE = 180
MAX_ICON_SIDE = 200
MAX_ASPECT = 3.5
MIN_CONTRAST = 12  # of 255, between the darkest and the brightest spot


_UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def make_thumbnails(content: bytes) -> Thumbnails:
    """Raises `Unwanted` for what is damaged, too large, or no photo."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of publishers' faulty files, which no user can mend
            Image.open(BytesIO(content), formats=FORMATS) as original,
        ):
            width, height = original.size
            _check_shape(width, height, original.format)
            original.draft(None, _fitted(original.size, LARGE_SIDE))
            large = _in_srgb(_shrunk(_opaque(original), LARGE_SIDE), original.info.get("icc_profile"))
            orientation = _orientation(original)
    except UnidentifiedImageError:
        raise Unwanted("not a picture in a known format") from None
    except Image.DecompressionBombError:
        raise Unwanted("too many pixels") from None
    except (OSError, ValueError, SyntaxError, RuntimeError):
        raise Unwanted("damaged picture") from None
    if orientation in _UPRIGHT:
        large = large.transpose(_UPRIGHT[orientation])
        width, height = (height, width) if orientation >= 5 else (width, height)
    small = _shrunk(large, SMALL_SIDE)
    if _is_blank(small):
        raise Unwanted("blank picture")
    return Thumbnails(hashlib.sha256(content).hexdigest(), width, height, _webp(large), _webp(small))


def _check_shape(width: int, height: int, form: str | None) -> None:
    short, long = sorted((width, height))
    if width * height > (MAX_JPEG_PIXELS if form in ("JPEG", "MPO") else MAX_PIXELS):
        raise Unwanted("too many pixels")
    if short < MIN_SHORT_SIDE or long < MIN_LONG_SIDE or short == long <= MAX_ICON_SIDE:
        raise Unwanted("icon-sized")
    if long > MAX_ASPECT * short:
        raise Unwanted("shaped like a logo or banner")


def _orientation(picture: Image.Image) -> int:
    """`ImageOps.exif_transpose` rewrites the metadata too, and would lose a photo over a damaged tag."""
    try:
        return int(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # noqa: BLE001 (a damaged tag raises errors of any kind)
        return 1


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
