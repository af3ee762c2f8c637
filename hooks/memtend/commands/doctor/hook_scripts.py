"""What git's hook runs in the end, through husky, lefthook, a package's scripts or a script of the repository."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from memtend.text.lines import decode

_MOST_SCRIPTS = 20
_LARGEST_SCRIPT = 200_000  # bytes
_SETTINGS_OF = {"lefthook": "*lefthook*.*", "lint-staged": "*lint*staged*"}


def commands_run_by(hook: Path, root: Path) -> str:
    """The text of the hook and of what it leads to, without comments. Nothing is run."""
    # husky's hooks in `_` are all alike, and each runs the script of its name one folder up.
    is_husky = hook.parent.name == "_" and hook.is_file()
    texts = [_code(hook.parent.parent / hook.name if is_husky else hook)]
    for text in texts:
        if len(texts) < _MOST_SCRIPTS:
            texts += [led_to for led_to in dict.fromkeys(_led_to_by(text, root)) if led_to not in texts]
    return "\n".join(texts)


def _led_to_by(text: str, root: Path) -> Iterator[str]:
    for name in re.findall(r"[\w.-]+(?:/[\w.-]+)+|[\w.-]+\.sh\b", text):
        if ".." not in name and not name.endswith((".yaml", ".yml", ".md")):
            yield _code(root / name)
    package = _package(root)
    scripts = package.get("scripts")
    for name in re.findall(r"\b(?:npm|pnpm|yarn|bun)(?: +(?:run|run-script|-[\w-]+))* +([\w:.-]+)", text):
        yield str(scripts.get(name, "")) if isinstance(scripts, dict) else ""
    for tool, pattern in _SETTINGS_OF.items():
        if tool in text:
            yield from [str(package.get(tool, "")), *map(_code, sorted(root.glob(pattern)))]


def _code(file: Path) -> str:
    try:
        text = decode(file.read_bytes()) if file.is_file() and file.stat().st_size < _LARGEST_SCRIPT else ""
    except OSError:
        return ""
    return re.sub(r"(?m)(^|\s)#.*", "", text)


def _package(root: Path) -> dict[str, object]:
    try:
        package = json.loads((root / "package.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return package if isinstance(package, dict) else {}
