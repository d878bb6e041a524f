"""Opens the picture files that the pipeline is given."""

from pathlib import Path

from PIL import Image, ImageOps

from pipeline.errors import UnusableInputError

FORMATS = ("WEBP", "JPEG", "PNG", "AVIF", "GIF", "TIFF", "BMP")


def open_picture(path: Path, side: int) -> Image.Image:
    """Upright and in RGB. A large JPEG is decoded at a smaller size, but at no less than `side` pixels."""
    try:
        with Image.open(path, formats=FORMATS) as picture:
            picture.draft("RGB", (side, side))
            return ImageOps.exif_transpose(picture).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UnusableInputError(f"{path} is not a picture that can be read ({error}).") from error
