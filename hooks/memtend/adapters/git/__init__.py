"""The `git` program."""
