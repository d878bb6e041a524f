"""MiniLM and SigLIP, in int8 on ONNX Runtime."""

from pipeline.encoders.cache import FolderCache, VectorCache
from pipeline.encoders.encoders import Encoders
from pipeline.encoders.vectors import Matrix, View, unit

__all__ = ["Encoders", "FolderCache", "Matrix", "VectorCache", "View", "unit"]
