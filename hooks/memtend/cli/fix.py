"""`memtend check --fix`: what it does between two checks, and what it prints."""

from dataclasses import replace

from memtend.adapters.git.repository import Git
from memtend.checks.stale import finding_for
from memtend.cli.output import note
from memtend.commands.check.fix import fix
from memtend.commands.check.run import Report


def fix_and_tell(report: Report) -> Report | None:
    """The report without what was mended; None if no file was changed."""
    fixed = fix(Git.discover(), {finding.path for finding in report.findings if finding.rule.startswith("stale/")})
    for mention in fixed.mended:
        note(f"{mention.path}:{mention.line}: mended `{mention.text}` to `{mention.replacement}`", "green")
    for path, finding in fixed.left.items():
        note(f"{path}: not mended, since that would draw {finding.rule}. `memtend consolidate` proposes it.", "yellow")
    if not fixed.mended:
        return None
    note("Read the mends, then stage them with `git add`.")
    mended = {(finding.path, finding.message) for finding in map(finding_for, fixed.mended)}
    left = (finding for finding in report.findings if (finding.path, finding.message) not in mended)
    return replace(report, findings=tuple(left))
