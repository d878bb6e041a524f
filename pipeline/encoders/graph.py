"""Builds an int8 ONNX graph from a checkpoint, one tensor at a time.

The weights are quantized as they are read, so the float model is never in memory. Graphs take one input at
a time: activations are scaled by their own range, so in a batch a vector would depend on its neighbours.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from pipeline.encoders.runtime import open_session

OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
IR_VERSION = 8
CONTRIB_OPERATORS = {"DynamicQuantizeMatMul", "MultiHeadAttention", "FastGelu", "Gelu"}
GELU_NEGATIVE_PEAK = 0.17  # how far below zero a GELU reaches
BLOCK_ROWS = 4096


class GraphBuilder:
    """Builds a graph. Each method adds nodes, and returns the name of the value that they output."""

    input = "input"

    def __init__(self, input_type: int, input_shape: list[int | str]) -> None:
        self._model = helper.make_model(
            helper.make_graph(
                [], "encoder", [helper.make_tensor_value_info(self.input, input_type, input_shape)], []
            ),
            opset_imports=OPSETS,
            ir_version=IR_VERSION,
        )

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    def apply_multi(
        self, output_count: int, operator: str, *inputs: str | NDArray[Any], **attributes: Any
    ) -> list[str]:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [f"{operator}{len(self._model.graph.node)}.{n}" for n in range(output_count)]
        domain = "com.microsoft" if operator in CONTRIB_OPERATORS else ""
        self._model.graph.node.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def apply(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        return self.apply_multi(1, operator, *inputs, **attributes)[0]

    def linear(self, x: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
        """Computes `x @ weight.T + bias`, with one scale for each output channel and one for all of x."""
        levels, scales = quantize(weight, _max_safe_weight())
        return self.apply("DynamicQuantizeMatMul", x, levels.T, scales, np.zeros(len(scales), np.int8), bias)

    def linear_per_token(self, x: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
        """Adds a `linear` that scales each token. After a GELU, a few huge tokens would swamp the rest."""
        peaks = self.apply(
            "Max", self.apply("ReduceMax", x, axes=[-1]), np.array([GELU_NEGATIVE_PEAK], np.float32)
        )
        product = self.linear(self.apply("Div", x, peaks), weight, np.zeros_like(bias))
        return self.apply("Add", self.apply("Mul", product, peaks), bias)

    def embedding(self, ids: str, table: NDArray[Any] | Iterable[NDArray[Any]]) -> str:
        """Looks up rows in a table. A large table is best given in blocks of rows."""
        blocks = [table] if isinstance(table, np.ndarray) else table
        levels, scales = map(np.concatenate, zip(*(quantize(block, 127) for block in blocks), strict=True))
        rows = self.apply("Cast", self.apply("Gather", levels, ids), to=TensorProto.FLOAT)
        return self.apply("Mul", rows, self.apply("Gather", scales[:, None], ids))

    def serialize(self, *outputs: str) -> bytes:
        for output in outputs:
            self._model.graph.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
        return bytes(self._model.SerializeToString())


class Checkpoint:
    """A safetensors file, read lazily."""

    def __init__(self, path: Path) -> None:
        self._file = safe_open(path, "numpy")

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(name), np.float32)

    def blocks(self, name: str) -> Iterator[NDArray[np.float32]]:
        """Yields a table in blocks of rows. SigLIP 2's vocabulary would take 786 MB at once."""
        table = self._file.get_slice(name)
        rows = table.get_shape()[0]
        for start in range(0, rows, BLOCK_ROWS):
            yield np.asarray(table[start : min(start + BLOCK_ROWS, rows)], np.float32)

    def layer(self, *names: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Returns the weight and bias of a layer, or of several layers concatenated."""
        return (
            np.concatenate([self[f"{name}.weight"] for name in names]),
            np.concatenate([self[f"{name}.bias"] for name in names]),
        )


def quantize(values: NDArray[Any], max_level: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(values).max(axis=-1, initial=0), 1e-12) / np.float32(max_level)
    return np.rint(values / scales[..., None]).astype(np.int8), scales


@cache
def _max_safe_weight() -> int:
    # An x86 processor without VNNI adds int8 products in 16 bits, which full-range weights overflow.
    size = 64
    probe = GraphBuilder(TensorProto.UINT8, [size, size])
    product = probe.apply("MatMulInteger", probe.input, np.full((size, size), 127, np.int8))
    session = open_session(probe.serialize(probe.apply("Cast", product, to=TensorProto.FLOAT)))
    (sums,) = session.run(None, {probe.input: np.full((size, size), 255, np.uint8)})
    return 127 if (sums == size * 255 * 127).all() else 63
