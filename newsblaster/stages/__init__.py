"""The stages of a run. Each asks the store for what it has not yet done, and commits in batches."""
