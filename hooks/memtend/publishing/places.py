"""Which of a repository's files each agent loads, and so where the block and the path rules must go."""

import re
from collections.abc import Iterator

from memtend.agents.agent_files import TEAM_FILE
from memtend.agents.table import ROWS, OwnFile, PathRules
from memtend.memory.includes import LinkedFiles, leads_to

_MOST_LINKS = 5
_FILE_NAMES_SETTING = re.compile(r'"(?:contextFileName|fileName)"\s*:\s*(\[[^\]]*\]|"[^"]*")')


def block_files(tree: LinkedFiles) -> list[str]:
    """AGENTS.md, and the own file of each agent that is in use and would not see that."""
    own = (_own_file(tree, row.own_file) for row in ROWS.values() if row.own_file)
    return list(dict.fromkeys(real_path(tree, path) for path in (TEAM_FILE, *own) if path))


def possible_block_files(tree: LinkedFiles) -> list[str]:
    own = (name for row in ROWS.values() if row.own_file for name in row.own_file.names)
    return list(dict.fromkeys(real_path(tree, path) for path in (TEAM_FILE, *own)))


def loaded_by(agent: str, tree: LinkedFiles, *, in_subfolder: bool) -> list[str]:
    """The files with a block that this agent has in its context when a session starts."""
    own = ROWS[agent].own_file
    if own is None:
        return [real_path(tree, TEAM_FILE)]
    present = [real_path(tree, name) for name in own.names if name in tree]
    sees_team_file = _sees_team_file(tree, own, by_import=not in_subfolder)
    return [*present, real_path(tree, TEAM_FILE)] if sees_team_file else present


def connected_rules(tree: LinkedFiles) -> Iterator[PathRules]:
    for row in ROWS.values():
        settings = map(tree.files.read, row.path_rules.settings if row.path_rules else ())
        if row.path_rules and any(b"memtend" in (raw or b"") for raw in settings):
            yield row.path_rules


def real_path(tree: LinkedFiles, path: str) -> str:
    for _ in range(_MOST_LINKS):
        path = tree.link_target(path) or path
    return path


def _own_file(tree: LinkedFiles, own: OwnFile) -> str | None:
    if _sees_team_file(tree, own, by_import=True):
        return None
    present = (name for name in own.names if name in tree)
    return next(present, own.names[0] if own.settings and own.settings in tree else None)


def _sees_team_file(tree: LinkedFiles, own: OwnFile, *, by_import: bool) -> bool:
    present = [name for name in own.names if name in tree]
    if own.falls_back and not present:
        return True
    settings = tree.files.document(own.settings) if own.settings else None
    if settings and any(f'"{TEAM_FILE}"' in names for names in _FILE_NAMES_SETTING.findall(settings.text)):
        return True
    wanted = {TEAM_FILE, real_path(tree, TEAM_FILE)}
    return by_import and own.imports and leads_to(tree, present, wanted)
