"""Corrections become rules and facts."""
