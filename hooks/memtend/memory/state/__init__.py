"""The files in state/: corrections, loops, commitments and questions."""
