"""The default categorizer: what ships with the product, revised by the archive and the editor."""
