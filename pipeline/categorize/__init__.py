"""Sorting stories into sections and photos into categories. `training.train` is the way in."""
