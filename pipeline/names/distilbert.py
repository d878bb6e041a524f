"""Builds DistilBERT as an ONNX graph that maps tokens to their labels' probabilities (Sanh et al., 2019).

The input packs several snippets, because reading the weights takes as long as a short snippet does. Its rows
are each token's id, its position in its snippet, and its snippet's number. Attention stays within a snippet.
"""

import numpy as np
from onnx import TensorProto

from pipeline.encoders.graph import Checkpoint, GraphBuilder
from pipeline.encoders.repository import ModelRepository

EPSILON = 1e-12
MASKED = -1e4


def build_distilbert(model: ModelRepository) -> bytes:
    weights, config = Checkpoint(model.file("model.safetensors")), model.config()
    graph = GraphBuilder(TensorProto.INT64, [3, "tokens"])

    def add_and_norm(x: str, update: str, name: str) -> str:
        total = graph.apply("Add", x, update)
        return graph.apply("LayerNormalization", total, *weights.layer(name), epsilon=EPSILON)

    def linear(x: str, *names: str) -> str:
        """Scales each token by itself, so that its rounding hardly depends on the other snippets."""
        weight, bias = weights.layer(*names)
        peaks = graph.apply("ReduceMax", graph.apply("Abs", x), axes=[-1])
        product = graph.linear(graph.apply("Div", x, peaks), weight, np.zeros_like(bias))
        return graph.apply("Add", graph.apply("Mul", product, peaks), bias)

    name = "distilbert.embeddings"
    ids, offsets, snippets = graph.apply_multi(3, "Split", graph.input, axis=0)
    positions = graph.apply("Gather", weights[f"{name}.position_embeddings.weight"], offsets)
    words = graph.embedding(ids, weights[f"{name}.word_embeddings.weight"])
    is_visible = graph.apply("Equal", snippets, graph.apply("Transpose", snippets))
    mask = graph.apply("Where", is_visible, *np.array([0, MASKED], np.float32).reshape(2, 1, 1, 1, 1))
    x = add_and_norm(words, positions, f"{name}.LayerNorm")
    for n in range(config["n_layers"]):
        name = f"distilbert.transformer.layer.{n}"
        projections = linear(x, *(f"{name}.attention.{part}_lin" for part in "qkv"))
        parts = graph.apply_multi(3, "Split", projections, axis=-1)
        attended = graph.apply("MultiHeadAttention", *parts, "", "", mask, num_heads=config["n_heads"])
        update = linear(attended, f"{name}.attention.out_lin")
        x = add_and_norm(x, update, f"{name}.sa_layer_norm")
        hidden = graph.apply("Gelu", linear(x, f"{name}.ffn.lin1"))
        update = graph.linear_per_token(hidden, *weights.layer(f"{name}.ffn.lin2"))
        x = add_and_norm(x, update, f"{name}.output_layer_norm")
    return graph.serialize(graph.apply("Softmax", linear(x, "classifier")))
