"""The web in, articles and photos out."""
