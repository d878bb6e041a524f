"""The default classifier: a zero-shot model, adjusted by publishers' sections and the editor's labels."""
