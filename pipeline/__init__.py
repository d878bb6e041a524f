"""Records in, predictions out: no database, and no network but the model download."""
