"""Vectors quantized to int8, and their dot products with a query.

Ranking is limited by memory bandwidth, so bytes are three times as fast as floats. NumPy has no fast int8
product, but ONNX Runtime has one, provided that the vectors are stored as columns.
"""

from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pipeline.encoders import Matrix

QUERY_LEVELS = 63  # This is the range either side of 0. More would overflow on processors without VNNI.


class QuantizedMatrix(NamedTuple):
    values: NDArray[np.int8]
    scales: Matrix
    sums: Matrix  # the sum of each column of `values`

    @classmethod
    def from_rows(cls, rows: Matrix) -> Self:
        from pipeline.encoders.graph import quantize

        values, scales = quantize(np.asarray(rows, np.float32), 127)
        return cls(np.ascontiguousarray(values.T), scales, values.sum(axis=1, dtype=np.float32))

    def approximate_dot(self, query: Matrix) -> Matrix:
        """Multiplies every column by the query, which is quantized too."""
        step = max(float(np.abs(query).max()), 1e-12) / QUERY_LEVELS
        unsigned = np.rint(query / step + QUERY_LEVELS).astype(np.uint8)
        (products,) = _matmul_session().run(None, {"query": unsigned[None], "columns": self.values})[0]
        return np.asarray((products.astype(np.float32) - QUERY_LEVELS * self.sums) * self.scales * step)

    def dot(self, query: Matrix, columns: NDArray[np.intp]) -> Matrix:
        """Multiplies the given columns by the query at its full precision."""
        return np.asarray(query @ self.values[:, columns] * self.scales[columns])


@cache
def _matmul_session() -> Any:
    from onnx.parser import parse_model

    from pipeline.encoders.runtime import open_session

    model = """<ir_version: 8, opset_import: ["": 17]>
        product (uint8[1, width] query, int8[width, count] columns) => (int32[1, count] products) {
            products = MatMulInteger(query, columns)
        }"""
    return open_session(parse_model(model).SerializeToString())
