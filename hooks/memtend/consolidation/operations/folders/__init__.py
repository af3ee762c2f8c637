"""Keeps an agent's own memory folder in order, by proposal."""
