"""Readers that turn an agent's records into turns, each marked with who is behind it."""
