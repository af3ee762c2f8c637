"""Text in a pull request's body, where a mention, a reference or markup would act."""

import re

from memtend.render.run import plain
from memtend.safety.hidden import reveal_hidden
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.lines import one_line
from memtend.text.quoting import code

_LIVE_MARKUP = re.compile(r"[@<`\[\\]|#\d|://|www\.|GH-\d|&#", re.IGNORECASE)
_CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`).+?(?<!`)\1(?!`)")
# A colon that no space follows could open an emoji's name.
_ONLY_WORDS = re.compile(r"""(?:[^\W_]|[ ,.;?%'"‘’“”()/–—→，。、-]|: )*""")


def harmless(markdown: str, width: int) -> str:
    """Our own wording as it is. It is read back from files, so anything that could act becomes a code span."""
    text = one_line(visible(markdown))
    is_safe = len(text) <= width and "<!--" not in text and not _LIVE_MARKUP.search(_CODE_SPAN.sub("", text))
    return text if is_safe else code(short(plain(text), width))


def quoted(text: str, width: int) -> str:
    """Memory text, as a code span."""
    return code(short(visible(text), width))


def readable(text: str, width: int) -> str:
    """Memory text: as prose if it is no more than words and code spans, and else as one code span."""
    line = one_line(visible(text))
    prose = _CODE_SPAN.sub("", line)
    is_prose = _ONLY_WORDS.fullmatch(prose) and not _LIVE_MARKUP.search(prose) and "<!--" not in line
    return line if is_prose and 0 < len(line) <= width else quoted(text, width)


def visible(text: str) -> str:
    """Done before any cutting or wrapping: half a secret would no longer be found."""
    return reveal_hidden(mask_secrets(text))


def short(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"
