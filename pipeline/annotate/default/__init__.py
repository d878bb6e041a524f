"""Keywords and named regions from SigLIP."""
