"""The Python API. Each function works on the repository around the current folder, or on `instance`, and returns
what its command prints with `--json`.

Each imports its command when it is called, so that `import memtend` stays cheap for the hooks.
"""

from collections.abc import Collection, Sequence
from datetime import date
from os import PathLike
from typing import Any

Path = str | PathLike[str]


def check(
    paths: Sequence[Path] = (),
    *,
    staged: bool = False,
    only: Collection[str] | None = None,
    instance: Path | None = None,
) -> dict[str, Any]:
    """Check the named files, the index, or all memory in the work tree. Findings are returned, not raised."""
    from memtend.checks.finding import ALL
    from memtend.commands.check import run as command
    from memtend.errors import MemtendError
    from memtend.render.findings import as_json
    from memtend.text.spelling import one_of

    for name in set(only or ()) - set(ALL):
        raise MemtendError(f"{name!r} is not a check", one_of(name, ALL))
    report = command.check(paths, staged=staged, only=only or ALL, instance=instance)
    return as_json(report.files, report.findings)


def consolidate(*, dry_run: bool = False, today: date | None = None, instance: Path | None = None) -> dict[str, Any]:
    """Turn captures and corrections into memory, in one commit."""
    from memtend.adapters.store.workspace import open_workspace
    from memtend.commands.consolidate import run as command

    workspace = open_workspace(instance)
    return command.consolidate(workspace, today, dry_run=dry_run).as_json(workspace.prefix)


def remember(
    text: str,
    *,
    key: str = "",
    entity: str = "",
    scope: str = "project",
    source: str = "",
    agent: str = "",
    path: str = "",
    until: date | None = None,
    supersedes: str = "",
    today: date | None = None,
    instance: Path | None = None,
) -> dict[str, Any]:
    """Capture a fact as `observed`. What the guards turn down is under `skipped`.

    `path` is a glob that limits it, and `until` the last day on which it holds. The nearest live lines are
    under `similar`; `supersedes` is the text or key of the one that it replaces.
    """
    from memtend.adapters.store.workspace import open_workspace
    from memtend.commands import remember as command

    workspace = open_workspace(instance)
    outcome = command.remember(
        workspace,
        text,
        key=key,
        entity=entity,
        scope=scope,
        path=path,
        until=until,
        supersedes=supersedes,
        source=source,
        agent=agent,
        today=today,
    )
    return outcome.as_json()


def search(
    query: str, *, n: int = 10, as_of: date | None = None, path: str = "", instance: Path | None = None
) -> dict[str, Any]:
    """What `memtend recall` finds. Each hit cites its file and line."""
    from memtend.adapters.store.workspace import open_workspace
    from memtend.commands import recall as command

    workspace = open_workspace(instance)
    return command.hits_as_json(workspace, command.recall(workspace, query, limit=n, as_of=as_of, path=path))
