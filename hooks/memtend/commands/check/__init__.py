"""`check` and `check --fix`."""
