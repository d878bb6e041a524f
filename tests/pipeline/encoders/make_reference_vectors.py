# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "pillow", "protobuf", "scikit-image", "sentencepiece", "torch==2.13.0", "transformers==5.27.1",
# ]
# ///
"""Writes reference_vectors.npz: what transformers itself computes, in fp32, for a few inputs.

Run it with `uv run --script`. It shares no code with the project, so the two cannot share a mistake.
"""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from skimage import data
from transformers import AutoModel, AutoProcessor, AutoTokenizer

TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
IMAGE_MODEL = "google/siglip-base-patch16-224"
TEXTS = [
    "A storm floods the coast",
    "Zoë Müller's café reopens, 212 days after the fire!",
    "The ferry ran aground in fog. " * 12 + "The bank raised its rates. " * 20,  # too long for either model
]
PHOTOS = ["cat", "coffee", "rocket"]  # in skimage.data


def encode_sentences():
    tokenizer, model = AutoTokenizer.from_pretrained(TEXT_MODEL), AutoModel.from_pretrained(TEXT_MODEL)
    inputs = (tokenizer(text, truncation=True, max_length=128, return_tensors="pt") for text in TEXTS)
    return {"sentence": torch.cat([model(**tokens).last_hidden_state.mean(dim=1) for tokens in inputs])}


def encode_prompts_and_photos():
    processor, model = AutoProcessor.from_pretrained(IMAGE_MODEL), AutoModel.from_pretrained(IMAGE_MODEL)
    images = [Image.fromarray(getattr(data, name)()) for name in PHOTOS]
    inputs = processor(text=TEXTS, images=images, padding="max_length", truncation=True, return_tensors="pt")
    outputs = model(**inputs)
    return {"prompt": outputs.text_embeds, "photo": outputs.image_embeds}


if __name__ == "__main__":
    with torch.inference_mode():
        outputs = encode_sentences() | encode_prompts_and_photos()
    vectors = {kind: torch.nn.functional.normalize(rows).half().numpy() for kind, rows in outputs.items()}
    np.savez(Path(__file__).with_name("reference_vectors.npz"), texts=TEXTS, photos=PHOTOS, **vectors)
