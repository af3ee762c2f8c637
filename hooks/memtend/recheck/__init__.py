"""Rechecks what a line names against the code: pure, with the history handed in."""
