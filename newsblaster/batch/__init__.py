"""The commands that work on files, with the same code and defaults as a run."""
