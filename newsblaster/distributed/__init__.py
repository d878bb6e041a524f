"""Crawling and encoding on Dask workers. Dask is imported only when there is work for them."""
