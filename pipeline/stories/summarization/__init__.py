"""Summarizes a story in sentences from its articles. Start reading at `summarizer.summarize`."""
