"""MiniLM and SigLIP, in int8 on ONNX Runtime."""

import os

from pipeline.encoders.cache import FolderCache, VectorCache
from pipeline.encoders.encoders import Encoders
from pipeline.encoders.vectors import Matrix, View, unit

__all__ = ["Encoders", "FolderCache", "Matrix", "VectorCache", "View", "unit"]

# Both libraries report their use to their makers unless told not to. They load after this, when first needed.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
