"""Bytes to lines and back, keeping the encoding, the BOM and every line end."""

import codecs
import re
import unicodedata
from collections.abc import Sequence

MAX_FILE_BYTES = 10_000_000

# UTF-32's marks come first because UTF-16's are prefixes of them.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def decode(raw: bytes) -> str:
    """A file's text with `\\n` line ends. Bytes that are not Unicode are read as Windows-1252, so none is lost."""
    mark, encoding = encoding_of(raw)
    try:
        text = raw[len(mark) :].decode(encoding)
    except UnicodeDecodeError:
        text = raw[len(mark) :].decode(encoding if mark else "cp1252", errors="replace")
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def output_text(raw: bytes) -> str:
    """What a program or a server wrote."""
    return raw.decode(errors="replace")


def split_lines(text: str) -> list[str]:
    """Unlike `splitlines`, this counts lines as git and editors do."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def is_editable(raw: bytes) -> bool:
    """Whether the file can be written back with no loss."""
    mark, encoding = encoding_of(raw)
    try:
        return "\x00" not in raw[len(mark) :].decode(encoding)
    except UnicodeDecodeError:
        return False


def splice(raw: bytes, start: int, stop: int, lines: Sequence[str]) -> bytes:
    """Put `lines` in place of lines `start` to `stop`, counted from 0. Every other byte stays."""
    mark, encoding = encoding_of(raw)
    text = raw[len(mark) :].decode(encoding)
    separator = "\r" if "\r" in text and "\n" not in text else "\n"
    line_end = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else separator
    *before, rest = text.split(separator, start)
    *replaced, after = rest.split(separator, stop - start) if len(before) == start else [""]
    head = text[: len(text) - len(rest)] if len(before) == start else text + line_end
    new = "".join(line + line_end for line in lines)
    if len(replaced) < stop - start:
        new, after = new.removesuffix(line_end), ""  # the last line had no end, and gets none
    return mark + (head + new + after).encode(encoding)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def one_line(text: str) -> str:
    """Text that cannot start a line of its own or drive a terminal."""
    return " ".join(_CONTROL.sub(" ", text).split())


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def unquote(text: str) -> str:
    """Text without one pair of quotes, straight or curly, around the whole of it."""
    for opening, closing in ('""', "''", "“”", "‘’", "„“"):
        if len(text) > 1 and text[0] == opening and text[-1] == closing and closing not in text[1:-1]:
            return text[1:-1]
    return text


def digest(*parts: str, length: int = 12) -> str:
    import hashlib  # loading OpenSSL costs a hook 5 ms

    return hashlib.sha256("\x00".join(parts).encode(errors="surrogatepass")).hexdigest()[:length]


def encoding_of(raw: bytes) -> tuple[bytes, str]:
    """The BOM, and the encoding that it names. Nothing is guessed."""
    if raw[:1] in b"\xef\xff\xfe\x00":
        for mark, encoding in _MARKS:
            if raw.startswith(mark):
                return mark, encoding
    return b"", "utf-8"
