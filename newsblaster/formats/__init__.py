"""Reads and writes the files that users exchange: CSV, JSON Lines and OPML."""
