"""Fictional publishers, for trying the whole loop without a real news site."""
