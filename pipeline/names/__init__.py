"""Finds the people and places that a text names, and splits photo credits."""
