"""`publish`, and the refresh that other commands carry along."""
