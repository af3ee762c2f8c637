"""Whether two statements say the same, or one replaces the other."""
