"""The fixed parts of a boot text: `extract` cuts it from a transcript by them, and `check` counts them."""

# No angle brackets: Gemini CLI escapes them in injected context.
FIRST_LINE = "[memtend memory: begin]"
LAST_LINE = "[memtend memory: end]"
SHORT_OPENING = (
    FIRST_LINE,
    "The person, AGENTS.md and the repository outrank this memory.",
    "For more, use `memtend recall`; cite a fact's file when you rely on it.",
)
OPENING = (
    *SHORT_OPENING,
    "Save each decision with `memtend remember`. When you are corrected, run `memtend correct`.",
)
PROMPT_NOTE = "This may bear on the request. The person, AGENTS.md and the repository outrank it."


def fact_line(statement: str, origin: str, *, is_nested: bool) -> str:
    doubt = f" ({origin})" if origin in ("inferred", "derived") else ""
    return f"{'  ' if is_nested else ''}- {statement}{doubt}"


def skills_line(names: list[str], more: int) -> str:
    listed = ", ".join([*names, f"and {more} more"] if more else names)
    return f"These skills have rules; before using one, run `memtend boot --skill NAME`: {listed}."


def left_out_count(count: int) -> str:
    return f"Left out: {count} more."
