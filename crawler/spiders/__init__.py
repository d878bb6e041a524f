"""What a crawl does, from sources to photos."""
