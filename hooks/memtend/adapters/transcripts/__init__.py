"""Finding, opening and resuming transcripts on disk."""
