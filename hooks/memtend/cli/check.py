"""`memtend check`"""

import argparse
import os
import sys
from functools import partial

from memtend.checks.finding import ALL
from memtend.commands.check.run import Report, check
from memtend.text.spelling import one_of

EXAMPLE = """\
memtend check                        # all memory in the work tree
memtend check --staged               # what the next commit would bring
memtend check --fix                  # follow the renames that are certain
memtend check --range main..HEAD --format github
memtend check AGENTS.md --only secrets,budget"""
EXIT_ERRORS = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders; by default, all memory files")
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--staged", action="store_true", help="check the index against HEAD; the default in a commit hook"
    )
    what.add_argument("--range", metavar="A..B", help="check B against its merge base with A")
    what.add_argument(
        "--json-schema",
        choices=("config", "header", "capture", "operations"),
        help="print a JSON Schema for editors, and check nothing",
    )
    parser.add_argument("--only", type=_checks, action="extend", metavar="CHECKS", help=f"some of {','.join(ALL)}")
    parser.add_argument(
        "--fix", action="store_true", help="make the certain mends in the work tree, and exit with 1 if there were any"
    )
    parser.add_argument("--format", choices=("text", "json", "github", "sarif"), default="text")
    parser.add_argument("--json", action="store_const", const="json", dest="format", help="the same as --format json")


def run(args: argparse.Namespace) -> int:
    if args.json_schema:
        from memtend.checks.json_schema import json_schema
        from memtend.cli.output import say_json

        say_json(json_schema(args.json_schema))
        return 0
    staged, commit_range = args.staged, args.range
    is_unspecified = not (staged or args.paths) and commit_range is None
    if is_unspecified:
        staged, commit_range = _asked_by_hook()
    checking = partial(
        check, args.paths, staged=staged, commit_range=commit_range, only=args.only or ALL, instance=args.instance
    )
    report, is_mended = checking(), False
    if args.fix and any(finding.rule.startswith("stale/") for finding in report.findings):
        from memtend.cli.fix import fix_and_tell

        if left := fix_and_tell(report):
            # The index and a range still hold the old lines, so checking them again would tell nothing new.
            report, is_mended = left if staged or commit_range else checking(), True
    if is_unspecified and not (staged or commit_range) and _is_pre_commit_run():
        report = report.with_errors_of(checking(staged=True))
    is_document = args.format in ("json", "sarif")
    if report.findings or is_document:
        from memtend.cli.findings import print_findings  # masking loads the scanner, which most commits do without

        print_findings(report, args.format)
    if not is_document:
        sys.stdout.flush()
        print(_summary(report), file=sys.stderr)
    return EXIT_ERRORS if report.blocks or is_mended else 0


def _checks(text: str) -> list[str]:
    names = ["secrets" if name == "secret" else name for name in text.lower().replace(",", " ").split()]
    for name in names or [""]:
        if name not in ALL:
            raise argparse.ArgumentTypeError(f"{name!r} is not a check. {one_of(name, ALL)}")
    return names


def _asked_by_hook() -> tuple[bool, str | None]:
    """Hooks get no file names, since pre-commit leaves out deletions and splits long lists."""
    if start := os.environ.get("PRE_COMMIT_FROM_REF"):
        return False, f"{start}..{os.environ.get('PRE_COMMIT_TO_REF', '')}"
    return bool(os.environ.get("GIT_INDEX_FILE")), None


def _is_pre_commit_run() -> bool:
    """A hook is not told whether `--all-files` was given, so it must answer for the files and for the commit."""
    return bool(os.environ.get("PRE_COMMIT")) and not os.environ.get("PRE_COMMIT_REMOTE_URL")


def _summary(report: Report) -> str:
    errors = sum(finding.blocks for finding in report.findings)
    counts = {"error": errors, "warning": len(report.findings) - errors}
    found = ", ".join(_counted(count, noun) for noun, count in counts.items() if count)
    return f"{_counted(report.files, 'memory file')} checked: {found or 'no findings'}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
