"""The usual stack's text and photo encoders: on PyTorch as they come, or tuned as their docs advise.

Tuning follows the recipes of sentence-transformers and Optimum: dynamic int8 on ONNX Runtime, or static int8
on OpenVINO, which also uses bf16 where the processor has it. The quantizers that Optimum wraps are called
directly, because it requires an older transformers.
"""

from pathlib import Path

import numpy as np
from PIL import Image

TEXT_MODEL, IMAGE_MODEL = "sentence-transformers/all-MiniLM-L6-v2", "google/siglip-base-patch16-224"
PHOTO_BATCH_SIZE, TEXT_BATCH_SIZE = 16, 32
MAX_TOKENS = 128
CALIBRATION_SAMPLES = 8  # More would change the vectors a little, but not the speed.


def normalize(batches):
    vectors = np.concatenate(batches)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def load_siglip():
    from transformers import AutoModel

    return AutoModel.from_pretrained(IMAGE_MODEL).eval().requires_grad_(False)


def load_processor():
    from transformers import AutoProcessor

    return AutoProcessor.from_pretrained(IMAGE_MODEL)


def read_pixels(processor, paths):
    images = [Image.open(path).convert("RGB") for path in paths]
    return dict(processor(images=images, return_tensors="pt"))


def tokenize(tokenizer, texts):
    tokens = tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
    return {name: tokens[name] for name in ("input_ids", "attention_mask")}


def encode_prompts(texts):
    tokens = load_processor()(text=texts, padding="max_length", return_tensors="pt")
    return load_siglip().text_model(**tokens).pooler_output.numpy()


def photo_encoder(backend, folder):
    processor = load_processor()
    if backend == "torch":
        tower = load_siglip().vision_model

        def encode_batch(pixels):
            return tower(**pixels).pooler_output.numpy()
    else:
        encode_batch = open_graph(backend, Path(folder) / "photo")

    def encode(paths):
        batches = (paths[n : n + PHOTO_BATCH_SIZE] for n in range(0, len(paths), PHOTO_BATCH_SIZE))
        return normalize([encode_batch(read_pixels(processor, batch)) for batch in batches])

    return encode


def text_encoder(backend, folder):
    if backend == "torch":
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(TEXT_MODEL, device="cpu")
        model.max_seq_length = MAX_TOKENS
        return model.encode

    from transformers import AutoTokenizer

    tokenizer, graph = AutoTokenizer.from_pretrained(TEXT_MODEL), open_graph(backend, Path(folder) / "text")

    def encode_batch(texts):
        tokens = tokenize(tokenizer, texts)
        return (graph(tokens) * tokens["attention_mask"].numpy()[..., None]).sum(axis=1)

    def encode(texts):
        order = np.argsort([len(text) for text in texts])  # to pad less, as sentence-transformers does
        batches = np.split(order, range(TEXT_BATCH_SIZE, len(texts), TEXT_BATCH_SIZE))
        return normalize([encode_batch([texts[n] for n in batch]) for batch in batches])[np.argsort(order)]

    return encode


def open_graph(backend, stem):
    """Returns a function from a batch of named tensors to the graph's output, computed on all cores."""
    if backend == "openvino":
        import openvino

        compiled = openvino.compile_model(stem.with_suffix(".xml"), "CPU")
        return lambda inputs: compiled(as_arrays(inputs))[0]

    import onnxruntime

    session = onnxruntime.InferenceSession(stem.with_suffix(".onnx"), providers=["CPUExecutionProvider"])
    return lambda inputs: session.run(None, as_arrays(inputs))[0]


def as_arrays(tensors):
    return {name: tensor.numpy() for name, tensor in tensors.items()}


def quantize_models(folder, paths):
    """Writes both models' int8 graphs for both runtimes, calibrated on the photos and on this file's text."""
    from transformers import AutoModel, AutoTokenizer

    processor, tokenizer = load_processor(), AutoTokenizer.from_pretrained(TEXT_MODEL)
    photos = [read_pixels(processor, [path]) for path in paths[:CALIBRATION_SAMPLES]]
    texts = [tokenize(tokenizer, [line, __doc__]) for line in __doc__.splitlines()]
    bert = AutoModel.from_pretrained(TEXT_MODEL)
    quantize(bert, "last_hidden_state", texts, {0: "batch", 1: "tokens"}, Path(folder) / "text")
    quantize(load_siglip().vision_model, "pooler_output", photos, {0: "batch"}, Path(folder) / "photo")


def quantize(model, output, samples, dynamic_axes, stem):
    import nncf
    import openvino
    import torch
    from onnx import TensorProto
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    names, exported = list(samples[0]), stem.with_suffix(".fp32.onnx")

    class OneOutput(torch.nn.Module):
        def forward(self, *inputs):
            return self.model(**dict(zip(names, inputs, strict=True)))[output]

    wrapper = OneOutput()
    wrapper.model = model
    example, axes = tuple(samples[0].values()), dict.fromkeys(names, dynamic_axes)
    torch.onnx.export(wrapper.eval(), example, exported, input_names=names, dynamic_axes=axes, dynamo=False)

    calibration = nncf.Dataset(samples, as_arrays)
    static = nncf.quantize(
        openvino.convert_model(exported),
        calibration,
        model_type=nncf.ModelType.TRANSFORMER,
    )
    openvino.save_model(static, stem.with_suffix(".xml"))

    optimize_model(str(exported), "bert", opt_level=0).save_model_to_file(str(exported))  # fuses operators
    quantize_dynamic(
        exported,
        stem.with_suffix(".onnx"),
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        reduce_range=True,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
    exported.unlink()
