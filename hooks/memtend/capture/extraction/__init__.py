"""From the turns of a transcript to items worth saving."""
