"""memtend's entry in .pre-commit-config.yaml, spliced in so that comments and layout stay."""

import json
import re
import textwrap

import yaml

from memtend.errors import MemtendError

HOOK_CONFIG = ".pre-commit-config.yaml"
_HOOK_ID = re.compile(r"^[^#\n]*\bid: *['\"]?(memtend|memory-(secrets|budget|schema|policy|stale))\b", re.MULTILINE)
# The entries that `init` has written for a memtend on this machine. One that somebody changed is theirs.
_LOCAL_ENTRY = re.compile(
    r"^(?P<indent> *)- repo: (local\n +hooks:\n +- id: memtend\n +name: memtend\n"
    r" +entry: (memtend check|.* -m memtend check\"?|sh \.github/actions/memtend/hook\.sh)\n"
    r"( +(language|always_run|pass_filenames|stages|verbose): .*\n){4,5}"
    r"|file://.*\n +rev: .*\n +hooks:\n +- id: memtend\n)"
    r"(?!( *(#.*)?\n)*(?P=indent) +[^\s#])",
    re.MULTILINE,
)


def remote_entry(url: str, revision: str) -> str:
    return f"- repo: {url}\n  rev: {yaml_string(revision)}\n  hooks:\n    - id: memtend\n"


def local_entry(command: str) -> str:
    fields = {
        "name": "memtend",
        "entry": yaml_string(command),
        "language": "system",
        "always_run": "true",
        "pass_filenames": "false",
        "stages": "[pre-commit, pre-merge-commit, pre-push, manual]",  # or the config's `default_stages` would decide
        "verbose": "true",  # or pre-commit hides warnings
    }
    lines = "".join(f"      {key}: {value}\n" for key, value in fields.items())
    return f"- repo: local\n  hooks:\n    - id: memtend\n{lines}"


def yaml_string(text: str) -> str:
    """Quoted only if YAML would read it as something else."""
    is_plain = re.fullmatch(r"[\w./][\w./ -]*", text) and yaml.safe_load(text) == text
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def has_hook(config: str) -> bool:
    return bool(_HOOK_ID.search(config))


def named_source(config: str) -> tuple[str, str] | None:
    """The URL and the revision of the repository that the hook comes from."""
    for item in re.split(r"(?m)^ *- +(?=repo:)", config):
        found = re.match(r"repo: *['\"]?([^\s'\"]+).*\n +rev: *['\"]?([^\s'\"]+)", item)
        if found and has_hook(item):
            return found[1], found[2]
    return None


def with_local_entry_replaced(config: str, entry: str) -> str:
    return _LOCAL_ENTRY.sub(lambda found: _indented(entry, len(found["indent"])), config, count=1)


def with_entry(config: str, entry: str) -> str:
    """The config with one more item at the end of `repos`."""
    if config and not config.endswith("\n"):
        config += "\n"
    try:
        extended = _spliced(config, entry)
        expected = [*(_repos(config) or []), *yaml.safe_load(entry)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 0
        raise MemtendError(
            "this is not valid YAML", "Mend it and run init again.", path=HOOK_CONFIG, line=line
        ) from None
    try:
        if _repos(extended) == expected:
            return extended
    except yaml.YAMLError:
        pass
    raise _not_a_plain_list(entry)


def _spliced(config: str, entry: str) -> str:
    root = yaml.compose(config, yaml.SafeLoader)
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise _not_a_plain_list(entry)
    pairs = root.value if root else []
    key, repos = next((pair for pair in pairs if pair[0].value == "repos"), (None, None))
    if key is None or repos is None:
        return f"{config}repos:\n{_indented(entry, 2)}"
    if not repos.value:  # `repos:` or `repos: []`
        line_end = config.index("\n", repos.end_mark.index) + 1
        comment = config[repos.end_mark.index : line_end]
        return f"{config[: key.end_mark.index]}:{comment}{_indented(entry, 2)}{config[line_end:]}"
    if not isinstance(repos, yaml.SequenceNode) or repos.flow_style:
        raise _not_a_plain_list(entry)
    end = _end_of_last_item(config, repos.end_mark.index)
    dash = re.search(r"^( *)-", config[key.end_mark.index :], re.MULTILINE)
    return config[:end] + _indented(entry, len(dash[1]) if dash else 0) + config[end:]


def _end_of_last_item(config: str, end_of_list: int) -> int:
    """Blank lines and comments at the margin after the list belong to what follows it."""
    lines = config[:end_of_list].splitlines(keepends=True)
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    return sum(map(len, lines))


def _repos(config: str) -> list[object] | None:
    repos: list[object] | None = (yaml.safe_load(config) or {}).get("repos")
    return repos


def _indented(text: str, columns: int) -> str:
    return textwrap.indent(text, " " * columns)


def _not_a_plain_list(entry: str) -> MemtendError:
    remedy = f"Add this under `repos` by hand and run init again:\n{entry}"
    return MemtendError("`repos` is not a list with one item to a dash", remedy, path=HOOK_CONFIG)
