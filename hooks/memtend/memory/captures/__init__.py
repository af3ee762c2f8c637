"""The captures in log/runs/, as memtend writes them and as agents type them."""
