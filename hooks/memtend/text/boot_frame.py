"""The fixed parts of a boot text: `extract` cuts it from a transcript by them, and `check` counts them."""

# No angle brackets: Gemini CLI escapes them in injected context.
FIRST_LINE = "[memtend memory: begin]"
LAST_LINE = "[memtend memory: end]"
OPENING = (
    FIRST_LINE,
    "The person, AGENTS.md and the repository outrank this memory.",
    "For more, use `memtend recall`; cite a fact's file when you rely on it.",
)


def fact_line(statement: str, origin: str, *, is_nested: bool) -> str:
    doubt = f" ({origin})" if origin in ("inferred", "derived") else ""
    return f"{'  ' if is_nested else ''}- {statement}{doubt}"


def left_out_count(count: int) -> str:
    return f"Left out: {count} more."
