"""The build manifest, which records what has been published and what must be rendered again."""
