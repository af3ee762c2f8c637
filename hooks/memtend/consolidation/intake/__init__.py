"""Takes captured items into a run."""
