"""Two lines that are already there, of which one may be enough."""
