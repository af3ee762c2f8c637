"""The fixed first and last lines of a boot text, by which `extract` cuts it from a transcript."""

# No angle brackets: Gemini CLI escapes them in injected context.
FIRST_LINE = "[memtend memory: begin]"
LAST_LINE = "[memtend memory: end]"
