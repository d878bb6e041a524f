"""Validates and applies labels from readers and from the editor."""

from newsblaster.labelling.decisions import add_editor_labels, hand_back, undo_decisions
from newsblaster.labelling.importing import import_labels
from newsblaster.labelling.review import accept_suggestions, reject_suggestions
from newsblaster.labelling.validation import ProposedLabel, validate_label

__all__ = [
    "ProposedLabel",
    "accept_suggestions",
    "add_editor_labels",
    "hand_back",
    "import_labels",
    "reject_suggestions",
    "undo_decisions",
    "validate_label",
]
