"""Writes tiny SigLIP models with random weights, which are the same for the same shapes."""

import json
import zlib

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

WIDTH, PATCH, PATCHES, TOKENS = 16, 4, 16, 6
VOCABULARY = {"<pad>": 0, "</s>": 1, "<unk>": 2, "cat": 3}


def write_siglip(folder, vision=None, text=None, dtype=np.float32, **json_files):
    shapes = {
        "vision_model.embeddings.patch_embedding.weight": (WIDTH, 3, PATCH, PATCH),
        "vision_model.embeddings.patch_embedding.bias": (WIDTH,),
        "vision_model.embeddings.position_embedding.weight": (PATCHES, WIDTH),
        "vision_model.head.probe": (1, 1, WIDTH),
        "vision_model.head.attention.in_proj_weight": (3 * WIDTH, WIDTH),
        "vision_model.head.attention.in_proj_bias": (3 * WIDTH,),
        "text_model.embeddings.token_embedding.weight": (len(VOCABULARY), WIDTH),
        "text_model.embeddings.position_embedding.weight": (TOKENS, WIDTH),
    }
    block = ["layer_norm1", "layer_norm2", "mlp.fc1", "mlp.fc2"]
    block += [f"self_attn.{part}_proj" for part in ("q", "k", "v", "out")]
    layers = [f"{tower}_model.encoder.layers.0.{name}" for tower in ("vision", "text") for name in block]
    layers += [f"vision_model.head.{name}" for name in ("attention.out_proj", "layernorm", *block[2:4])]
    for name in *layers, "vision_model.post_layernorm", "text_model.final_layer_norm", "text_model.head":
        shapes |= {f"{name}.weight": (WIDTH,) if "norm" in name else (WIDTH, WIDTH), f"{name}.bias": (WIDTH,)}
    weights = {
        name: np.random.default_rng(zlib.crc32(name.encode())).normal(0, 0.4, shape).astype(dtype)
        for name, shape in shapes.items()
    }
    folder.mkdir()
    save_file(weights, folder / "model.safetensors", {"name": folder.name})  # gives it a stamp of its own
    Tokenizer(WordLevel(VOCABULARY, unk_token="<unk>")).save(str(folder / "tokenizer.json"))
    tower = {"num_hidden_layers": 1, "num_attention_heads": 2}
    config = {
        "model_type": "siglip",
        "vision_config": tower | {"image_size": 16, "patch_size": PATCH} | (vision or {}),
        "text_config": tower | {"max_position_embeddings": TOKENS} | (text or {}),
    }
    for name, content in ({"config": config} | json_files).items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    return folder
