"""config.md and the backup instructions."""
