"""`consolidate`."""
