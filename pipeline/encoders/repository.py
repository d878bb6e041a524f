"""Finds a model's files, on Hugging Face or in a folder."""

import hashlib
import json
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from pipeline.errors import ModelUnavailableError
from pipeline.progress import Progress, silent

GRAPH_FORMAT = 1  # increase it with any change to the graphs, so that old graphs and vectors are not used
MEGABYTE = 10**6


def cache_folder() -> Path:
    return Path(os.environ.get("NEWSBLASTER_CACHE") or user_cache_path("newsblaster"))


@dataclass(frozen=True)
class ModelRepository:
    location: str | Path  # a name on Hugging Face, or a folder
    progress: Progress = silent

    @property
    def stamp(self) -> str:
        """Identifies the model's vectors. A folder's stamp depends on its weights, and not on its path."""
        if isinstance(self.location, str):
            return f"{self.location.replace('/', '--')}-{GRAPH_FORMAT}"
        with self.file("model.safetensors").open("rb") as weights:
            weights.seek(max(0, weights.seek(0, os.SEEK_END) - MEGABYTE))
            return f"folder-{hashlib.sha256(weights.read()).hexdigest()[:16]}-{GRAPH_FORMAT}"

    def config(self) -> dict[str, Any]:
        return dict(json.loads(self.file("config.json").read_bytes()))

    def file(self, name: str) -> Path:
        if isinstance(self.location, str):
            return self._download(self.location, name)
        if not (self.location / name).is_file():
            raise ModelUnavailableError(f"The model folder {self.location} has no {name}.")
        return self.location / name

    def _download(self, model: str, name: str) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from tqdm import tqdm

        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return Path(cached)
        progress = self.progress

        class DownloadProgressBar(tqdm):  # type: ignore[type-arg]
            def display(self, msg: str | None = None, pos: int | None = None) -> bool:
                if (total := (self.total or 0) // MEGABYTE) > 1:
                    progress(f"Downloading {model} ({total} MB)", int(self.n // MEGABYTE), int(total))
                return False

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        try:
            return Path(hf_hub_download(model, name, tqdm_class=DownloadProgressBar))
        except Exception as error:  # the client lets errors of its HTTP and storage libraries through
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise ModelUnavailableError(
                f"Could not download {name} of the model {model}: {cause}\n"
                "Check the name and the connection, or name a folder that holds the model under [models]."
            ) from error
