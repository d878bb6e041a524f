"""Opens the picture files that the pipeline is given."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from pipeline.errors import UnusableInputError

FORMATS = ("WEBP", "JPEG", "PNG", "AVIF", "GIF", "TIFF", "BMP")


def open_picture(path: Path, side: int) -> Image.Image:
    """As a viewer shows it: upright, in sRGB, and on white where it is transparent.

    A large JPEG is decoded at a smaller size, but at no less than `side` pixels.
    """
    try:
        # Given a name, Pillow maps an uncompressed TIFF into memory, and garbles one that lies on its side.
        with path.open("rb") as file, Image.open(file, formats=FORMATS) as picture:
            picture.draft("RGB", (side, side))
            picture.load()
            with suppress(Exception):  # a damaged tag raises errors of any kind, and the pixels are sound
                ImageOps.exif_transpose(picture, in_place=True)
            return _in_srgb(_flattened(picture), picture.info.get("icc_profile"))
    except UnidentifiedImageError:
        reason = f"it is damaged, or none of {', '.join(sorted(FORMATS))}"
    except Image.DecompressionBombError:
        reason = "it has too many pixels"
    except (OSError, ValueError, SyntaxError, RuntimeError, TypeError) as error:
        reason = str(error)
    raise UnusableInputError(f"{path} is not a picture that can be read ({reason}).")


def _flattened(picture: Image.Image) -> Image.Image:
    """With 8 bits a channel, and opaque. Pillow's own conversion clips levels, and bares hidden colours."""
    if picture.mode in ("I", "F"):
        raise ValueError("its levels have no fixed white; save it with 8 or 16 bits a channel")
    if picture.mode.startswith("I;16"):
        return picture.convert("I").point(lambda level: level / 256).convert("L")
    if not picture.has_transparency_data:
        return picture
    cut_out, paper = picture.convert("RGBA"), Image.new("RGB", picture.size, "white")
    paper.paste(cut_out, mask=cut_out)
    return paper


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    with suppress(ImageCms.PyCMSError, OSError):
        if profile and "sRGB" not in ImageCms.getProfileDescription(BytesIO(profile)):
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode="RGB") or picture
    return picture.convert("RGB")
