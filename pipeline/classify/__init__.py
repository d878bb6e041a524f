"""Classifies stories into sections and photos into categories. The entry point is `training.train`."""
