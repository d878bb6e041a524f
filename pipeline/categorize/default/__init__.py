"""The default categorizer: what ships with the product, corrected by what the archive and the editor teach."""
