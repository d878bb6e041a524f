"""Builds BERT and SigLIP's two towers as ONNX graphs that map one input to its vector."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from pipeline.encoders.graph import Checkpoint, GraphBuilder
from pipeline.encoders.repository import ModelRepository
from pipeline.encoders.settings import (
    ACTIVATIONS,
    Config,
    read_bert_config,
    read_text_tower_config,
    read_vision_tower_config,
)

TEXTURE_DEPTH = 1 / 4  # of the tower's layers; any deeper, and the grass beside a cow begins to mean "cow"


def build_bert(weights: Checkpoint, config: Config) -> bytes:
    """Maps token ids to the mean of their last hidden states (Reimers and Gurevych, 2019)."""
    graph = GraphBuilder(TensorProto.INT64, [1, "tokens"])

    def norm(x: str, name: str) -> str:
        layer = weights.layer(f"{name}.LayerNorm")
        return graph.apply("LayerNormalization", x, *layer, epsilon=config["layer_norm_eps"])

    positions = weights["embeddings.position_embeddings.weight"]
    positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
    used_positions = graph.apply(
        "Slice", positions, np.array([0]), graph.apply("Shape", graph.input, start=1)
    )
    words = graph.embedding(graph.input, weights.blocks("embeddings.word_embeddings.weight"))
    x = norm(graph.apply("Add", words, used_positions), "embeddings")
    for n in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{n}"
        projections = weights.layer(*(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        attended = _self_attention(graph, graph.linear(x, *projections), config)
        update = graph.linear(attended, *weights.layer(f"{name}.attention.output.dense"))
        x = norm(graph.apply("Add", x, update), f"{name}.attention.output")
        hidden = graph.apply(
            ACTIVATIONS[config["hidden_act"]], graph.linear(x, *weights.layer(f"{name}.intermediate.dense"))
        )
        update = graph.linear_per_token(hidden, *weights.layer(f"{name}.output.dense"))
        x = norm(graph.apply("Add", x, update), f"{name}.output")
    return graph.serialize(graph.apply("ReduceMean", x, axes=[1]))


def build_siglip_vision(weights: Checkpoint, config: Config) -> bytes:
    """Maps RGB bytes to the pooled vector and the patches' last and early states (Zhai et al., 2023)."""
    size, patch = config["image_size"], config["patch_size"]
    graph = GraphBuilder(TensorProto.UINT8, [size, size, 3])
    tower = _SiglipTower(graph, weights, "vision_model", config)

    side, pixels = size // patch, graph.input
    if size % patch:  # The model's convolution ignores the pixels beyond the last whole patch.
        pixels = graph.apply("Slice", pixels, np.array([0, 0]), np.array([side * patch] * 2))
    grid = graph.apply("Reshape", pixels, np.array([side, patch, side, patch, 3]))
    patches = graph.apply(
        "Reshape", graph.apply("Transpose", grid, perm=[0, 2, 4, 1, 3]), np.array([1, side**2, -1])
    )
    kernel, bias = tower.layer("embeddings.patch_embedding")
    kernel = kernel.reshape(len(kernel), -1)
    # Normalizing the bytes is folded into the kernel and the bias.
    mean, std = (np.broadcast_to(config[key], 3).repeat(patch**2) for key in ("image_mean", "image_std"))
    divisors, offsets = (std / config["rescale_factor"]).astype(np.float32), (mean / std).astype(np.float32)
    x = graph.apply("MatMul", graph.apply("Cast", patches, to=TensorProto.FLOAT), (kernel / divisors).T)
    x, layer_inputs = tower.encode(graph.apply("Add", x, bias - (kernel * offsets).sum(axis=1)))
    x = tower.norm(x, "post_layernorm")

    head = "vision_model.head"
    weight, bias = weights[f"{head}.attention.in_proj_weight"], weights[f"{head}.attention.in_proj_bias"]
    width = len(bias) // 3
    query = weights[f"{head}.probe"] @ weight[:width].T + bias[:width]
    keys, values = graph.apply_multi(2, "Split", graph.linear(x, weight[width:], bias[width:]), axis=-1)
    pooled = graph.apply("MultiHeadAttention", query, keys, values, num_heads=config["num_attention_heads"])
    return graph.serialize(tower.project(pooled), x, layer_inputs[int(len(layer_inputs) * TEXTURE_DEPTH)])


def build_siglip_head(weights: Checkpoint, config: Config) -> bytes:
    """Maps a mean of patches to the vector that the pooling head would give if it attended only to them."""
    graph = GraphBuilder(TensorProto.FLOAT, ["regions", "width"])
    tower = _SiglipTower(graph, weights, "vision_model", config)
    weight, bias = (weights[f"vision_model.head.attention.in_proj_{part}"] for part in ("weight", "bias"))
    width = len(bias) // 3
    return graph.serialize(tower.project(graph.linear(graph.input, weight[-width:], bias[-width:])))


def build_siglip_text(weights: Checkpoint, config: Config) -> bytes:
    """Maps padded token ids to a vector in the photos' space, taken from the last position."""
    graph = GraphBuilder(TensorProto.INT64, [1, "tokens"])
    tower = _SiglipTower(graph, weights, "text_model", config)
    x, _ = tower.encode(
        graph.embedding(graph.input, weights.blocks("text_model.embeddings.token_embedding.weight"))
    )
    last = tower.norm(graph.apply("Gather", x, np.array([-1]), axis=1), "final_layer_norm")
    return graph.serialize(graph.linear(last, *tower.layer("head")))


# For each graph, the reader of its config and its builder.
ARCHITECTURES: dict[
    str, tuple[Callable[[ModelRepository], Config], Callable[[Checkpoint, Config], bytes]]
] = {
    "bert": (read_bert_config, build_bert),
    "siglip_vision": (read_vision_tower_config, build_siglip_vision),
    "siglip_head": (read_vision_tower_config, build_siglip_head),
    "siglip_text": (read_text_tower_config, build_siglip_text),
}


def _self_attention(graph: GraphBuilder, projections: str, config: Config) -> str:
    parts = graph.apply_multi(3, "Split", projections, axis=-1)
    return graph.apply("MultiHeadAttention", *parts, num_heads=config["num_attention_heads"])


class _SiglipTower:
    def __init__(self, graph: GraphBuilder, weights: Checkpoint, name: str, config: Config) -> None:
        self.graph, self.weights, self.name, self.config = graph, weights, name, config

    def layer(self, *names: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.weights.layer(*(f"{self.name}.{name}" for name in names))

    def norm(self, x: str, name: str) -> str:
        return self.graph.apply(
            "LayerNormalization", x, *self.layer(name), epsilon=self.config["layer_norm_eps"]
        )

    def feed_forward(self, x: str, norm: str, name: str) -> str:
        hidden = self.graph.apply(
            ACTIVATIONS[self.config["hidden_act"]],
            self.graph.linear(self.norm(x, norm), *self.layer(f"{name}.fc1")),
        )
        return self.graph.apply("Add", x, self.graph.linear_per_token(hidden, *self.layer(f"{name}.fc2")))

    def project(self, pooled: str) -> str:
        x = self.graph.linear(pooled, *self.layer("head.attention.out_proj"))
        return self.feed_forward(x, "head.layernorm", "head.mlp")

    def encode(self, x: str) -> tuple[str, list[str]]:
        """Returns the last hidden state, and the normalized input of each layer."""
        layer_inputs = []
        positions = self.weights[f"{self.name}.embeddings.position_embedding.weight"]
        if positions.shape[1] % self.config["num_attention_heads"]:  # ONNX Runtime would not notice
            raise ValueError("The attention heads do not divide the width.")
        x = self.graph.apply("Add", x, positions)
        for n in range(self.config["num_hidden_layers"]):
            name = f"encoder.layers.{n}"
            projections = self.layer(*(f"{name}.self_attn.{part}_proj" for part in "qkv"))
            normed = self.norm(x, f"{name}.layer_norm1")
            layer_inputs.append(normed)
            attended = _self_attention(self.graph, self.graph.linear(normed, *projections), self.config)
            x = self.graph.apply(
                "Add", x, self.graph.linear(attended, *self.layer(f"{name}.self_attn.out_proj"))
            )
            x = self.feed_forward(x, f"{name}.layer_norm2", f"{name}.mlp")
        return x, layer_inputs
