"""The checks that need no history, put together. Each is imported only when asked for: a hook pays for imports."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import filterfalse
from typing import TYPE_CHECKING

from memtend.checks.change import Change
from memtend.checks.finding import ALL, Finding, in_order
from memtend.checks.ratchet import ratcheted
from memtend.checks.waivers import without_waived
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.snapshot import Snapshot

if TYPE_CHECKING:
    from memtend.memory.config.settings import Budgets


def check_change(
    before: Snapshot | None, after: Snapshot, paths: Iterable[str], only: Collection[str] = ALL
) -> list[Finding]:
    """Findings for these paths of an instance. With no `before`, the files are judged as they stand."""
    paths = list(paths)
    change = Change(before, after, filterfalse(layout.is_in_repository, paths))
    findings = list(_check_any_file(change, only))
    if agents_own := [path[1:] for path in paths if layout.is_in_repository(path)]:
        approved = approved_for_agents(change, only)
        around = Change(before.whole_repository() if before else None, after.whole_repository(), agents_own, approved)
        found = check_agent_files(around, only, budgets_of(after.document(layout.CONFIG)))
        findings += (replace(finding, path=layout.in_repository(finding.path)) for finding in found)
    if "budget" in only:
        from memtend.checks.budget import check_boot_tokens, check_file_budgets

        budgets = budgets_of(after.document(layout.CONFIG))
        findings += [*check_file_budgets(change, budgets), *check_boot_tokens(change, budgets)]
    if "schema" in only:
        from memtend.checks.schema import check_instance_file

        findings += ratcheted(change, check_instance_file)
    if "policy" in only:
        from memtend.checks.policy import check_policy

        findings += check_policy(change)
    return in_order(without_waived(findings, after))


def check_agent_files(change: Change, only: Collection[str], budgets: "Budgets | None" = None) -> list[Finding]:
    """Findings for files outside any instance, whose paths are relative to the repository."""
    findings = list(_check_any_file(change, only))
    if "budget" in only:
        from memtend.checks.budget import check_file_budgets
        from memtend.checks.load_limits import check_load_limits
        from memtend.memory.config.settings import Budgets

        findings += [*check_file_budgets(change, budgets or Budgets()), *check_load_limits(change)]
    if "schema" in only:
        from memtend.checks.schema import check_agent_file

        findings += ratcheted(change, check_agent_file)
    if "policy" in only:
        from memtend.checks.steering import check_steering_text

        findings += ratcheted(change, check_steering_text)
    if any(b"memtend:" in document.raw for document in change.new):
        from memtend.checks.published import check_block_edits, check_markers

        findings += ratcheted(change, check_markers) if "schema" in only else ()
        findings += check_block_edits(change) if "policy" in only else ()
    return in_order(without_waived(findings, change.after))


def approved_for_agents(change: Change, only: Collection[str]) -> dict[str, list[str]]:
    """What the change's decisions bring into agents' own files. A longer name may take one further over a limit."""
    if "budget" not in only or not any(layout.PROPOSALS in path for path in change.paths):
        return {}
    from memtend.checks.approvals import Approvals

    added = Approvals(change).added.items()
    return {
        path[1:]: [f"{line}\n" for line in lines.elements()] for path, lines in added if layout.is_in_repository(path)
    }


def budgets_of(config: Document | None) -> "Budgets":
    """The defaults when config.md is wrong, which the schema check reports."""
    from memtend.memory.config.settings import Budgets

    if config is None or "budgets" not in config.text.lower():
        return Budgets()
    from memtend.memory.config.reader import read_config

    return read_config(config)[0].budgets


def _check_any_file(change: Change, only: Collection[str]) -> Iterator[Finding]:
    if "secrets" in only or "schema" in only:
        yield from (_too_large(document) for document in change.new if document.is_too_large)
    if "secrets" in only:
        from memtend.checks.secrets import check_secrets

        yield from ratcheted(change, check_secrets)


def _too_large(document: Document) -> Finding:
    fault = document.obstacle
    assert fault
    return Finding("schema/too-large", "error", document.path, 1, f"{fault.cause}, and was not read", fault.remedy)
