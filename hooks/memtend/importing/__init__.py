"""Other agents' memory files, turned into edits of ours with every line accounted for."""
