"""Search of the archive's photos, by description and by example."""
