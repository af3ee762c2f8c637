"""What a run can do to memory: a module or a folder for each operation."""
