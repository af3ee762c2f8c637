"""memtend extract"""

import argparse
from dataclasses import asdict
from pathlib import Path

from memtend.adapters.store.workspace import open_workspace
from memtend.adapters.transcripts.opening import Transcript
from memtend.cli.captured import add_shared_options, report
from memtend.cli.output import note
from memtend.cli.progress import ProgressLine
from memtend.commands.extract.run import Reading, extract
from memtend.text.quoting import counted

EXAMPLE = """memtend extract                 # this repository's unread transcripts
memtend extract session.jsonl notes.md --dry-run"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("transcripts", nargs="*", type=Path, metavar="TRANSCRIPT", help="by default they are found")
    add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    progress = ProgressLine()

    def show(transcript: Transcript, position: int) -> None:
        progress(f"Reading {transcript.title}, in kB", position // 1000, transcript.size // 1000)

    extraction = extract(
        workspace, args.transcripts, agent=args.agent, today=args.today, dry_run=args.dry_run, on_progress=show
    )
    for reading in extraction.readings:
        note(_describe(reading), "dim")
    if not extraction.readings:
        note(
            "Nothing new since the last run." if args.transcripts else "Found no unread transcript of this repository."
        )
    return report(extraction.outcome, args, transcripts=[asdict(reading) for reading in extraction.readings])


def _describe(reading: Reading) -> str:
    parts = [counted(reading.turns, "new turn"), f"{reading.typed:,} typed by the person"]
    if reading.unreadable:
        parts.append(f"{counted(reading.unreadable, 'unknown or broken record')} skipped")
    left = " Not finished: the next run goes on from here." if reading.pending else ""
    return f"{reading.path} ({reading.format}): {', '.join(parts)}.{left}"
