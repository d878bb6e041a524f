"""Groups articles into stories. Start reading at `tracking.cluster`, which calls each step in turn."""
