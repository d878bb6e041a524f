"""Reads pages and photos from web archives, as if they were being crawled."""
