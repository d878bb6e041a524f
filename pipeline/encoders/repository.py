"""Finds a model's files, on Hugging Face or in a folder."""

import hashlib
import json
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from pipeline.defaults import REVISIONS
from pipeline.errors import ModelUnavailableError
from pipeline.files import write_atomically
from pipeline.progress import Progress, silent

GRAPH_FORMAT = 1  # increase it with any change to the graphs, so that old graphs and vectors are not used
MEGABYTE = 10**6
MISSING_FILE_NOTES = {
    "model.safetensors": " Weights that are sharded, or in another format, are not supported.",
    "tokenizer.json": " A tokenizer in another format is not supported.",
}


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
        return dict(self.read_json("config.json"))

    def read_json(self, name: str) -> Any:
        path = self.file(name)
        try:
            return json.loads(path.read_bytes())
        except ValueError as error:
            raise ModelUnavailableError(f"{path} is not valid JSON ({error}).") from error

    def file(self, name: str) -> Path:
        if (path := self.find(name)) is None:
            kind = "model" if isinstance(self.location, str) else "model folder"
            note = MISSING_FILE_NOTES.get(name, "")
            raise ModelUnavailableError(f"The {kind} {self.location} has no {name}.{note}")
        return path

    def find(self, name: str) -> Path | None:
        """Returns a file's path, downloading it if need be, or None if the model has no such file."""
        if isinstance(self.location, str):
            return self._download(self.location, name, self._revision(self.location))
        return self.location / name if (self.location / name).is_file() else None

    def _revision(self, model: str) -> str:
        """Returns the commit that all files come from: the pinned one, or else the one first used."""
        if model in REVISIONS:
            return REVISIONS[model]
        record = cache_folder() / self.stamp / "revision"  # kept with the graphs that are built from it
        if record.is_file() and re.fullmatch(rb"[0-9a-f]{40}", commit := record.read_bytes()):
            return commit.decode()
        if (config := self._download(model, "config.json", "main")) is None:
            raise ModelUnavailableError(f"The model {model} has no config.json.")
        write_atomically(record, config.parent.name.encode())  # the hub's cache has a folder for each commit
        return config.parent.name

    def _download(self, model: str, name: str, revision: str) -> Path | None:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
        from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError
        from tqdm import tqdm

        if (cached := try_to_load_from_cache(model, name, revision=revision)) is not None:
            return Path(cached) if isinstance(cached, str) else None  # absent files are remembered too
        progress = self.progress

        class DownloadProgressBar(tqdm):  # type: ignore[type-arg]
            def display(self, msg: str | None = None, pos: int | None = None) -> bool:
                if (total := (self.total or 0) // MEGABYTE) > 1:
                    progress(f"Downloading {model} ({total} MB)", int(self.n // MEGABYTE), int(total))
                return False

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        try:
            return Path(hf_hub_download(model, name, revision=revision, tqdm_class=DownloadProgressBar))
        except Exception as error:  # the client lets errors of its HTTP and storage libraries through
            # The hub says which part is missing, but a mirror may answer with a bare 404.
            is_bare_404 = (
                type(error.__cause__) is HfHubHTTPError and error.__cause__.response.status_code == 404
            )
            if isinstance(error, RemoteEntryNotFoundError) or (is_bare_404 and name != "config.json"):
                return None
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise ModelUnavailableError(
                f"Could not download {name} of the model {model}: {cause}\n"
                "Check the name and the connection, or name a folder that holds the model under [models]."
            ) from error
