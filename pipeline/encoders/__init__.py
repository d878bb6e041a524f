"""MiniLM and SigLIP, in int8 on ONNX Runtime."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from pipeline.encoders.cache import FolderCache, VectorCache

__all__ = ["Encoders", "FolderCache", "Matrix", "PhotoEncoding", "VectorCache", "l2_normalize"]

# Both libraries send telemetry unless told not to. They are imported later, when first needed.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# These names are imported on first use (PEP 562), so that code which only needs cache keys loads no NumPy.
_LAZY_EXPORTS = {
    "Encoders": "pipeline.encoders.encoders",
    "Matrix": "pipeline.encoders.vectors",
    "PhotoEncoding": "pipeline.encoders.vectors",
    "l2_normalize": "pipeline.encoders.vectors",
}

if TYPE_CHECKING:
    from pipeline.encoders.encoders import Encoders
    from pipeline.encoders.vectors import Matrix, PhotoEncoding, l2_normalize
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY_EXPORTS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LAZY_EXPORTS[name]), name)
