"""The packaged files that `init` starts from: an empty instance, the three workflows and their action."""

import re
from pathlib import Path

from memtend.render.hook_config import yaml_string

TEMPLATE = Path(__file__).parent.parent / "template"
VENDORED_ACTION_FOLDER = ".github/actions/memtend"
VENDORED_HOOK = f"{VENDORED_ACTION_FOLDER}/hook.sh"
VENDORED_ACTION = f"./{VENDORED_ACTION_FOLDER} # zizmor: ignore[self-repository]"


def instance_files() -> dict[str, str]:
    """Instance-relative path -> text."""
    folder = TEMPLATE / "instance"
    files = {path.relative_to(folder).as_posix(): _read(path) for path in sorted(folder.rglob("*.md"))}
    # Packaged under another name, or a copy of memtend in a repository would count as an instance.
    return {"config.md": _read(TEMPLATE / "settings.md"), **files}


def action_files(wheel_path: str) -> dict[str, str]:
    """The text files that go beside the wheel, by path from the repository's root."""
    values = {"%WHEEL_PATH%": wheel_path, "%WHEEL_NAME%": Path(wheel_path).name}
    names = ("action.yml", "hook.sh", "requirements.txt")
    files = {name: _filled(TEMPLATE / "action" / name, values) for name in names}
    files[".gitignore"] = "# Whatever the repository ignores elsewhere, a runner needs these.\n!*.whl\n!*.txt\n!*.sh\n"
    files[".gitattributes"] = "# Neither sh nor pip can read a converted file or an LFS pointer.\n* -text -filter\n"
    return {f"{VENDORED_ACTION_FOLDER}/{name}": text for name, text in files.items()}


def workflow_path(folder: str, kind: str, suffix: str = "") -> str:
    return f"{folder}/memtend-{kind}{suffix}.yml"


def workflow_suffix(instance: str) -> str:
    """Tells the files and concurrency groups of a further instance from those of the first."""
    return "-" + (re.sub(r"[\W_]+", "-", instance.lower()).strip("-") or "root")


def workflow(kind: str, action: str, instance: str, base: str, suffix: str = "") -> str:
    values = {
        "%BASE%": yaml_string(base),
        "%ACTION%": action,
        "%INSTANCE%": yaml_string(instance),
        "%SUFFIX%": suffix,
        "%TITLE%": f" ({suffix[1:]})" if suffix else "",
    }
    return _filled(TEMPLATE / "workflows" / f"{kind}.yml", values)


def names_instance(workflow_text: str, instance: str) -> bool:
    """Whether a workflow runs for this instance: by name, in a matrix, or by naming none."""
    code = re.sub(r"(?m)(^|\s)#.*", "", workflow_text)
    if not re.search("instance:|--instance", code):
        return True
    name = rf"['\"]?(\./)?{re.escape(instance)}/?['\"]?"
    return bool(re.search(rf"(instance: *\[?|, *|- +){name}\s*($|[],])|--instance[= ]{name}(\s|$)", code, re.M))


def _filled(path: Path, values: dict[str, str]) -> str:
    return re.sub(r"%[A-Z_]+%", lambda name: values[name[0]], _read(path))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
