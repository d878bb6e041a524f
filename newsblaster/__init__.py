"""The application, which wires the crawler to the pipeline and publishes what comes of them."""
