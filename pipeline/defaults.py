"""The encoders that a new installation uses, by their names on Hugging Face."""

TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
IMAGE_MODEL = "google/siglip-base-patch16-224"
