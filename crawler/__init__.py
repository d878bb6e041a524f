"""Crawls news sources and yields their articles and photos. This package keeps no state."""
