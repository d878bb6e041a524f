"""Keywords and named regions, learned from photos and the words of their captions."""
