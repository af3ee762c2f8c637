"""Memory as text in the files that agents load with no hook."""
