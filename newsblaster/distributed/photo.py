"""A photo on its way to a worker, which has no access to the archive."""

from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Self

from PIL import Image

from pipeline.errors import UnusableInputError


@dataclass(frozen=True, slots=True)
class InMemoryImage:
    """As much of a `Path` as `open_picture` needs."""

    content: bytes
    name: str

    @classmethod
    def of(cls, path: Path) -> Self:
        try:
            return cls(path.read_bytes(), str(path))
        except OSError as error:
            raise UnusableInputError(f"{path} is not a readable image ({error}).") from error

    @classmethod
    def blank(cls) -> Self:
        Image.new("RGB", (1, 1), "grey").save(content := BytesIO(), "PNG")
        return cls(content.getvalue(), "a blank")

    def open(self, mode: str) -> BytesIO:
        return BytesIO(self.content)

    def __str__(self) -> str:
        return self.name
