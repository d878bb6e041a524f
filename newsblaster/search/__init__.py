"""Search of the archive: everything by its words, and photos also by description and by example."""
