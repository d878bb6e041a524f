"""Builds DistilBERT as an ONNX graph that maps token ids to each token's label scores (Sanh et al., 2019)."""

import numpy as np
from onnx import TensorProto

from pipeline.encoders.graph import Checkpoint, GraphBuilder
from pipeline.encoders.repository import ModelRepository

EPSILON = 1e-12


def build_distilbert(model: ModelRepository) -> bytes:
    weights, config = Checkpoint(model.file("model.safetensors")), model.config()
    graph = GraphBuilder(TensorProto.INT64, [1, "tokens"])

    def add_and_norm(x: str, update: str, name: str) -> str:
        total = graph.apply("Add", x, update)
        return graph.apply("LayerNormalization", total, *weights.layer(name), epsilon=EPSILON)

    name = "distilbert.embeddings"
    length = graph.apply("Shape", graph.input, start=1)
    positions = graph.apply("Slice", weights[f"{name}.position_embeddings.weight"], np.array([0]), length)
    words = graph.embedding(graph.input, weights[f"{name}.word_embeddings.weight"])
    x = add_and_norm(words, positions, f"{name}.LayerNorm")
    for n in range(config["n_layers"]):
        name = f"distilbert.transformer.layer.{n}"
        projections = graph.linear(x, *weights.layer(*(f"{name}.attention.{part}_lin" for part in "qkv")))
        parts = graph.apply_multi(3, "Split", projections, axis=-1)
        attended = graph.apply("MultiHeadAttention", *parts, num_heads=config["n_heads"])
        update = graph.linear(attended, *weights.layer(f"{name}.attention.out_lin"))
        x = add_and_norm(x, update, f"{name}.sa_layer_norm")
        hidden = graph.apply("Gelu", graph.linear(x, *weights.layer(f"{name}.ffn.lin1")))
        update = graph.linear_per_token(hidden, *weights.layer(f"{name}.ffn.lin2"))
        x = add_and_norm(x, update, f"{name}.output_layer_norm")
    return graph.serialize(graph.linear(x, *weights.layer("classifier")))
