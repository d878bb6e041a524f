"""Validates and applies labels from readers and from the editor."""

from newsblaster.labelling.decisions import add_editor_labels, decide_suggestions, hand_back, undo_decisions
from newsblaster.labelling.validation import ProposedLabel, parse_label_rows, validate_label

__all__ = [
    "ProposedLabel",
    "add_editor_labels",
    "decide_suggestions",
    "hand_back",
    "parse_label_rows",
    "undo_decisions",
    "validate_label",
]
