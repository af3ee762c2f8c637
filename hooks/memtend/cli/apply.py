"""memtend apply"""

import argparse
import sys
from pathlib import Path

from memtend.adapters.store.files import read_capped
from memtend.adapters.store.workspace import open_workspace
from memtend.cli.captured import add_shared_options, report
from memtend.commands.apply import apply
from memtend.errors import MemtendError
from memtend.text.lines import MAX_FILE_BYTES, decode

EXAMPLE = """memtend apply operations.json
echo '{"operations": [{"op": "upsert_project_fact", "value": "The cache is Valkey"}]}' | memtend apply -"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the JSON, also inside a fence or a reply; - for standard input")
    add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    name = "standard input" if args.file == "-" else args.file
    text = _read(args.file, name)
    return report(apply(workspace, text, name=name, agent=args.agent, today=args.today, dry_run=args.dry_run), args)


def _read(file: str, name: str) -> str:
    if file != "-" and (Path(file).is_dir() or not Path(file).exists()):
        raise MemtendError("there is no such file", "Name a JSON file, or - for standard input.", path=name)
    raw = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if file == "-" else read_capped(file)
    if len(raw) > MAX_FILE_BYTES:
        raise MemtendError("this is too large to be typed operations", "For a transcript, use `extract`.", path=name)
    return decode(raw)
