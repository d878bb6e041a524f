"""Features that can be computed from text and pixels without a neural model."""
