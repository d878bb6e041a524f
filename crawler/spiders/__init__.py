"""The spiders, which decide what a crawl fetches, from sources to photos."""
