"""Plain text, below all that knows of memory: lines, words, dates and names."""
