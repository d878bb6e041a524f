"""Loads what a command would spend its first seconds on, in the process that commands are forked from."""

import gc
from importlib import import_module
from pkgutil import walk_packages

from pipeline.annotate.captions import parse_caption
from pipeline.classify.default.seed_data import load_texts
from pipeline.retrieval.languages import guess_language
from pipeline.text.languages import language_probabilities

for package in "pipeline", "newsblaster.cli", "newsblaster.site", "newsblaster.stages":
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)
for name in "huggingface_hub.file_download", "tests.commands":
    import_module(name)

# Each of these reads a model or a word list on its first call.
language_probabilities("")
guess_language("harbour")
parse_caption("A ferry in a harbour.")
load_texts("section", "articles")

gc.freeze()  # or each fork's garbage collector would copy all these pages
