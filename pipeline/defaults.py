"""The encoders that a new installation uses, by their names on Hugging Face."""

TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
IMAGE_MODEL = "google/siglip-base-patch16-224"
NAME_MODEL = "dslim/distilbert-NER"

# The commit that each default model is read from, so that a change upstream cannot mix vectors. Stored
# vectors name only the model, so a commit with other weights also needs another stamp.
REVISIONS = {
    NAME_MODEL: "dfa2838a127384aabb82ed7719e16dab84c42a2a",
    TEXT_MODEL: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_MODEL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    IMAGE_MODEL: "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
}
