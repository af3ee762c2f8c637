"""Tells a web address from a file's name, which often looks much the same."""

import re

_START = r"(?<![\w./\\@-])"
_HOST = r"(?:[^\W_A-Z](?:[^\W_A-Z]|-){0,62}+\.){1,8}"  # in any script, and in lower case
# No file's name ends in one of these, so they need no path after them.
_PLAIN_ENDINGS = "com|org|net|edu|gov"
# Nor do these, after two labels. After one, it may be a product: `socket.io`.
_COMMON_ENDINGS = "io|ai|co|de|uk|fr|nl|eu|jp|cn|ru"
# Any other ending counts before a slash only: `main.rs` is a file, and `docs.rs/serde` is a page. Two letters are a
# country, except where folders are named after a library, as in `next.js/app`.
_ENDINGS = (
    rf"{_PLAIN_ENDINGS}|(?!js|ts)[a-z]{{2}}"
    "|app|biz|blog|cloud|dev|example|info|news|online|page|site|social|tech|test|wiki|xyz"
)
_ADDRESS = (
    r"(?i:\b[a-z][a-z0-9+.-]{1,20}://|\bwww\.|\bmailto:|^//\w)"
    rf"|{_START}{_HOST}(?:{_PLAIN_ENDINGS}|[a-z0-9-]{{1,63}}\.(?:{_COMMON_ENDINGS}))(?![\w-]|\.\w)"
    rf"|{_START}(?:{_HOST}(?:{_ENDINGS})|\d{{1,3}}(?:\.\d{{1,3}}){{3}})(?::\d{{2,5}})?/"
    rf"|^<?(?:(?:[\w-]{{1,63}}+\.){{1,8}}(?:{_PLAIN_ENDINGS})|{_HOST}(?:io|dev))(?:[/>]|$)"  # but not `Dockerfile.dev`
)


def holds_address(text: str) -> bool:
    """For a short text that says where something came from. The scheme may be left out."""
    return ("." in text or ":" in text) and re.search(_ADDRESS, text) is not None


def is_bare_name(text: str) -> bool:
    """Products and firms are named like hosts: `socket.io`, `Booking.com`."""
    return re.fullmatch(r"[\w -]+\.\w+", text) is not None
