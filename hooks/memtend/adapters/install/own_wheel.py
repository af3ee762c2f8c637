"""This memtend as a wheel, packed from its installed files: it needs no source tree, build tool or network."""

import base64
import hashlib
import io
import re
import zipfile
import zlib
from importlib import metadata
from pathlib import Path

from memtend.version import __version__

WHEEL_NAME = f"memtend-{__version__}-py3-none-any.whl"
_PACKAGE = Path(__file__).parents[2]
# Anything else in the package was left there by Python, an editor or a file manager.
_PACKED_SUFFIXES = (".py", ".typed", ".md", ".sample", ".toml", ".txt", ".yml", ".json", ".sh")
_INFO = f"memtend-{__version__}.dist-info"
_FIELDS = ("Requires-Python", "Requires-Dist", "Provides-Extra")


def own_wheel(earlier: bytes | None = None) -> bytes:
    """`earlier` itself if it holds the same files, since zlib's builds compress the same text differently."""
    files = _package_files() | _description()
    files[f"{_INFO}/RECORD"] = _record(files)
    if earlier and _unpacked(earlier) == files:
        return earlier
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # dated 1980, not today
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain Unix file, on Windows too
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=9)
    return packed.getvalue()


def is_newer_wheel(name: str) -> bool:
    return _release(name) > _release(WHEEL_NAME)


def _release(wheel_name: str) -> list[int]:
    return [int(number) for number in re.findall(r"[-.](\d+)", wheel_name)]


def _package_files() -> dict[str, bytes]:
    paths = (path for path in _PACKAGE.rglob("*") if path.suffix in _PACKED_SUFFIXES and path.is_file())
    files = {f"memtend/{path.relative_to(_PACKAGE).as_posix()}": path.read_bytes() for path in paths}
    return dict(sorted(files.items()))


def _description() -> dict[str, bytes]:
    installed = metadata.metadata("memtend")
    fields = ["Metadata-Version: 2.1", "Name: memtend", f"Version: {__version__}"]
    fields += [f"{name}: {value}" for name in _FIELDS for value in sorted(installed.get_all(name, []))]
    texts = {
        "METADATA": "\n".join(fields) + "\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: memtend\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": "[console_scripts]\nmemtend = memtend.cli.main:main\n",
    }
    return {f"{_INFO}/{name}": text.encode() for name, text in texts.items()}


def _record(files: dict[str, bytes]) -> bytes:
    lines = []
    for name, content in files.items():
        checksum = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        lines.append(f"{name},sha256={checksum},{len(content)}\n")
    return "".join([*lines, f"{_INFO}/RECORD,,\n"]).encode()


def _unpacked(wheel: bytes) -> dict[str, bytes]:
    """Empty for a damaged wheel."""
    try:
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, zlib.error, ValueError):
        return {}
