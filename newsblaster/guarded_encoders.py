"""Encoders that set aside an input which crashes a model, and what stands in for such an input."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from newsblaster.crash_guard import guard
from pipeline.encoders import Encoders, PhotoEncoding


@dataclass(frozen=True, slots=True)
class InMemoryImage:
    """Stands in for a `Path` in `open_image`, where there is no file to open."""

    content: bytes
    name: str

    def open(self, mode: str) -> BytesIO:
        return BytesIO(self.content)

    def __str__(self) -> str:
        return self.name


class GuardedEncoders(Encoders):
    def __init__(self, folder: Path, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._folder = folder

    def run_model(self, kind: str, inputs: Sequence[object]) -> list[Any]:
        self.load_model(kind)  # first, so that no trial has to download it
        trial, blank = partial(_try_inputs, self.repository(kind).location, kind), blank_input(kind)
        with guard(self._folder, kind, inputs, trial, blank) as culprits:
            outputs = super().run_model(kind, [blank if n in culprits else x for n, x in enumerate(inputs)])
        return [with_zero_vector(output) if n in culprits else output for n, output in enumerate(outputs)]


def blank_input(kind: str) -> object:
    if kind != "photo":
        return ""
    Image.new("RGB", (1, 1), "grey").save(content := BytesIO(), "PNG")
    return InMemoryImage(content.getvalue(), "a blank image")


def with_zero_vector(output: Any) -> Any:
    """A vector of zeros resembles nothing. It is cached, so the input is not encoded again."""
    return output._replace(vector=0 * output.vector) if isinstance(output, PhotoEncoding) else 0 * output


def _try_inputs(location: str | Path, kind: str, inputs: Sequence[object]) -> None:
    _trial_encoders(location).run_model(kind, inputs)


@cache
def _trial_encoders(location: str | Path) -> Encoders:
    return Encoders(location, location)
