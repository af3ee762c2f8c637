"""How many tokens a model would make of a text, without its tokenizer."""

import re

_PIECE = r"[A-Za-z]{1,10}|\d{1,3}|[!-/:-@\[-`{-~]{1,2}|[^ \t]"


def estimate_tokens(*lines: str) -> float:
    """With their line ends, and erring high: paths, hashes, Greek and emoji take more than their length suggests."""
    text = "".join(f"{line}\n" for line in lines)
    ascii_count = len(text.encode("ascii", errors="ignore"))
    by_length = ascii_count / 4 + (len(text.encode(errors="replace")) - ascii_count) / 3
    beyond_the_bmp = 0 if text.isascii() else sum(character > "\uffff" for character in text)
    return max(by_length, len(re.findall(_PIECE, text)) + beyond_the_bmp * 2)
