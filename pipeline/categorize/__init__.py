"""Sorting stories into sections and photos into categories. `model.train` is the way in."""
