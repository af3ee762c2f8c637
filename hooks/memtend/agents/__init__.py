"""What memtend knows of each coding agent."""
