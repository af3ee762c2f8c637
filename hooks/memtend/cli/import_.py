"""`memtend import`: what was found, and where each line went."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from memtend.adapters.agents.stores import Store
from memtend.adapters.store.workspace import Workspace, open_workspace
from memtend.cli import options
from memtend.cli.output import confirm, say, say_json
from memtend.commands.import_ import Imported, find_importable, import_stores
from memtend.consolidation.operations.imports import Account, ImportFate
from memtend.text.quoting import counted

EXAMPLE = """\
memtend import --dry-run             # see what there is, and where it would go
memtend import
memtend import ~/notes/billing docs/handoff.md"""

_WORDING = {
    ImportFate.IMPORTED: "imported",
    ImportFate.PROPOSED: "awaiting approval",
    ImportFate.KNOWN: "already known",
    ImportFate.SEPARATOR: "between entries",
    ImportFate.SECRET: "withheld",
    ImportFate.CHECKED: "checked, not copied",
    ImportFate.SKIPPED: "skipped",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: look in the usual places)")
    options.add(parser, "--today", "--dry-run", "--json", "--yes")


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    stores = find_importable(workspace, args.paths)
    if sys.stdin.isatty() and not args.dry_run:
        stores = [store for store in stores if not store.machine_wide or _is_wanted(store, yes=args.yes)]
    imported = import_stores(workspace, stores, today=args.today, dry_run=args.dry_run)
    if args.json:
        say_json(_as_json(workspace, imported))
        return 0
    for store, accounts in imported.stores:
        _show_store(workspace, store, accounts)
    for shown, why in imported.unread:
        say(f"{shown}: skipped: {why}", "yellow")
    _show_checked(imported)
    say(_summary(imported, dry_run=args.dry_run), "bold")
    return 0


def _is_wanted(store: Store, *, yes: bool) -> bool:
    return confirm(f"{store.shown} serves all your projects. Commit a copy to this repository?", yes=yes)


def _show_store(workspace: Workspace, store: Store, accounts: Sequence[Account]) -> None:
    reach = ", shared by all your projects" if store.machine_wide else ""
    say(f"{store.label} in {store.shown}: {counted(len(store.files), 'file')}{reach}", "bold")
    snapshot = workspace.snapshot()
    for account in accounts:
        is_placed = any(account.lines[fate] for fate in (ImportFate.IMPORTED, ImportFate.PROPOSED))
        target = f" -> {workspace.shown(account.path)}" if is_placed else ""
        private = ", kept out of git" if is_placed and snapshot.is_private(account.path) else ""
        say(f"  {account.source.name}{target}: {_lines(account.lines)}{private}")
        for line, reason in _remarks(account):
            say(f"    {account.source.shown}:{line}: {reason}", "yellow")
        if account.kept:
            say(f"    The copy keeps lines that the source dropped: {account.kept}. Use `memtend forget`.", "yellow")


def _remarks(account: Account) -> Iterator[tuple[int, str]]:
    for withheld in account.withheld:
        yield withheld.line, f"skipped a secret ({withheld.reason}). It is still in the original."
    for line, cause in account.problems:
        yield line, f"skipped: {cause}"


def _lines(lines: Counter[ImportFate]) -> str:
    parts = [(lines[fate], wording) for fate, wording in _WORDING.items() if lines[fate]]
    if not parts:
        return "empty"
    (first, wording), *rest = parts
    return ", ".join([f"{counted(first, 'line')} {wording}", *(f"{count:,} {wording}" for count, wording in rest)])


def _show_checked(imported: Imported) -> None:
    if imported.checked:
        say(f"Checked, not copied, as agents load them already: {', '.join(imported.checked)}")
    for finding in imported.findings:
        say(f"  {finding.path}:{finding.line}: {finding.severity} {finding.rule} {finding.message}", "yellow")
        say(f"    {finding.remedy}")


def _summary(imported: Imported, *, dry_run: bool) -> str:
    if not imported.stores:
        return "Found no memory to import. An instance needs none; name any other folder with `memtend import PATH`."
    accounts = [account for _, accounts in imported.stores for account in accounts]
    totals = f"{_lines(sum((account.lines for account in accounts), Counter()))}."
    if not imported.is_change:
        return f"Nothing new: {totals}"
    if dry_run:
        return f"Dry run, nothing written: {totals}"
    commit = f" Committed as {imported.commit[:7]}." if imported.commit else ""
    review = f" Next: `memtend review` ({counted(len(imported.proposals), 'proposal')})." if imported.proposals else ""
    return f"{totals}{commit}{review}"


def _as_json(workspace: Workspace, imported: Imported) -> dict[str, object]:
    files = [
        {
            "source": account.source.shown,
            "store": store.kind.name,
            "path": workspace.shown(account.path) if account.path else None,
            "facts": account.facts,
            "lines": {fate.value: account.lines[fate] for fate in ImportFate},
        }
        for store, accounts in imported.stores
        for account in accounts
    ]
    accounts = [account for _, accounts in imported.stores for account in accounts]
    skipped = [
        *((a.source.shown, item.line, "secret", item.reason) for a in accounts for item in a.withheld),
        *((a.source.shown, line, "unsupported", cause) for a in accounts for line, cause in a.problems),
        *((shown, 1, "unsupported", why) for shown, why in imported.unread),
    ]
    names = ("rule", "severity", "path", "line", "message", "remedy")
    return {
        "commit": imported.commit,
        "files": files,
        "skipped": [dict(zip(("path", "line", "reason", "text"), entry, strict=True)) for entry in skipped],
        "proposals": list(imported.proposals),
        "checked": list(imported.checked),
        "findings": [{name: getattr(finding, name) for name in names} for finding in imported.findings],
    }
