"""Vectors in a byte a number, and their products with a query.

Ranking is bound by memory, so bytes are three times as quick as floats. NumPy has no quick product of
bytes, but ONNX Runtime has one, if the vectors are columns.
"""

from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.encoders import Matrix

QUERY_LEVELS = 63  # either side of 0. With more, processors without VNNI would overflow


class Columns(NamedTuple):
    levels: NDArray[np.int8]
    scales: Matrix
    sums: Matrix  # of the levels

    @classmethod
    def of(cls, rows: Matrix) -> Self:
        from pipeline.encoders.graph import quantize

        levels, scales = quantize(np.asarray(rows, np.float32), 127)
        return cls(np.ascontiguousarray(levels.T), scales, levels.sum(axis=1, dtype=np.float32))

    def roughly_times(self, query: Matrix) -> Matrix:
        step = max(float(np.abs(query).max()), 1e-12) / QUERY_LEVELS
        unsigned = np.rint(query / step + QUERY_LEVELS).astype(np.uint8)
        (products,) = _multiplier().run(None, {"query": unsigned[None], "columns": self.levels})[0]
        return np.asarray((products.astype(np.float32) - QUERY_LEVELS * self.sums) * self.scales * step)

    def times(self, query: Matrix, chosen: NDArray[np.intp]) -> Matrix:
        return np.asarray(query @ self.levels[:, chosen] * self.scales[chosen])


@cache
def _multiplier() -> Any:
    from onnx.parser import parse_model

    from pipeline.encoders.runtime import open_session

    model = """<ir_version: 8, opset_import: ["": 17]>
        product (uint8[1, width] query, int8[width, count] columns) => (int32[1, count] products) {
            products = MatMulInteger(query, columns)
        }"""
    return open_session(parse_model(model).SerializeToString())
