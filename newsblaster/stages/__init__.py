"""The stages of a cycle. Each asks the store for what it has not yet done, and commits in batches."""
