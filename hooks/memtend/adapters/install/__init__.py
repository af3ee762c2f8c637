"""Where this memtend came from, and how others can get it."""
