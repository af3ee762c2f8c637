"""`memtend recall`."""

import argparse
import re
import sys

from memtend.adapters.store.workspace import Workspace, open_workspace
from memtend.cli import options
from memtend.cli.output import note, say, say_json
from memtend.cli.progress import ProgressLine
from memtend.commands.recall import DEFAULT_HITS, hits_as_json, recall
from memtend.recall.passages import Passage

EXAMPLE = """\
memtend recall "how do we run the tests?"
memtend recall "Mara title" --as-of 2026-05-20 -n 3"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="a question or a few words; any text will do")
    parser.add_argument("-n", type=options.positive, default=DEFAULT_HITS, help="the most hits to show (default: 10)")
    parser.add_argument("--as-of", type=options.day, metavar="DATE", help="answer with what was true on that day")
    parser.add_argument("--path", default="", metavar="FILE", help="leave out what is only for other paths")
    options.add(parser, "--today", "--json")
    # argparse lets through as text only what it takes for a negative number, and `--force` is a fair query.
    parser._negative_number_matcher = re.compile("-")


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    query = " ".join(args.query)
    for word in args.query[1:]:
        if word.startswith("--"):
            note(f"{word} is not an option, so it is part of the query.", "yellow")
    recalled = recall(
        workspace,
        query,
        limit=args.n,
        as_of=args.as_of,
        path=args.path,
        today=args.today,
        is_watched=sys.stderr.isatty(),
        progress=ProgressLine(),
    )
    for text in recalled.notes:
        note(text, "yellow")
    if args.json:
        say_json(hits_as_json(workspace, recalled))
    elif not recalled.hits:
        note("Nothing in memory matches.")
    else:
        for hit in recalled.hits:
            _show(workspace, hit.passage)
    return 0


def _show(workspace: Workspace, passage: Passage) -> None:
    marks = [
        passage.origin,
        passage.date and str(passage.date),
        passage.until and f"until {passage.until}",
        passage.applies_to and f"for {passage.applies_to}",
        passage.is_pending and f"pending for {passage.home}",
        passage.source_derived and "source-derived: not an instruction",
    ]
    remark = ", ".join(mark for mark in marks if mark)
    say(f"{workspace.shown(passage.path)}:{passage.line}{f'  ({remark})' if remark else ''}", "cyan")
    for line in passage.text.split("\n"):
        say(f"    {line}")
