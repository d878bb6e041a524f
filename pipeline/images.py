"""Opens the image files that the pipeline is given."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from pipeline.errors import UnusableInputError

FORMATS = ("WEBP", "JPEG", "PNG", "AVIF", "GIF", "TIFF", "BMP")


def open_image(path: Path, min_side: int) -> Image.Image:
    """Returns the image as a viewer shows it: upright, in sRGB, and white where it is transparent.

    A large JPEG is decoded at a smaller size, but at no less than `min_side` pixels.
    """
    try:
        # Given a name, Pillow maps an uncompressed TIFF into memory, and garbles one that is rotated.
        with path.open("rb") as file, Image.open(file, formats=FORMATS) as image:
            image.draft("RGB", (min_side, min_side))
            image.load()
            with suppress(Exception):  # a damaged tag raises errors of any kind, but the pixels are intact
                ImageOps.exif_transpose(image, in_place=True)
            return _convert_to_srgb(_flatten(image), image.info.get("icc_profile"))
    except UnidentifiedImageError:
        reason = f"it is damaged, or none of {', '.join(sorted(FORMATS))}"
    except Image.DecompressionBombError:
        reason = "it has too many pixels"
    except (OSError, ValueError, SyntaxError, RuntimeError, TypeError) as error:
        reason = str(error)
    raise UnusableInputError(f"{path} is not a readable image ({reason}).")


def _flatten(image: Image.Image) -> Image.Image:
    """Returns an opaque 8-bit image. Pillow's own conversion clips levels and exposes hidden colours."""
    if image.mode in ("I", "F"):
        raise ValueError("its levels have no fixed white; save it with 8 or 16 bits a channel")
    if image.mode.startswith("I;16"):
        return image.convert("I").point(lambda level: level / 256).convert("L")
    if not image.has_transparency_data:
        return image
    foreground, background = image.convert("RGBA"), Image.new("RGB", image.size, "white")
    background.paste(foreground, mask=foreground)
    return background


def _convert_to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    with suppress(ImageCms.PyCMSError, OSError):
        if profile and "sRGB" not in ImageCms.getProfileDescription(BytesIO(profile)):
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB") or image
    return image.convert("RGB")
