"""What git runs to merge a file in state/, or a folded month: `python -m memtend.cli.merge_driver BASE OURS THEIRS`."""

import sys
from pathlib import Path

from memtend.memory.folded import merged_months
from memtend.review.merge import Overlap, merge_records


def main(base: Path, ours: Path, theirs: Path) -> int:
    """On failure it changes nothing, and git's own merge marks the conflict."""
    sides = base.read_bytes(), ours.read_bytes(), theirs.read_bytes()
    try:
        ours.write_bytes(merged_months(*sides) or merge_records(*sides))
    except Overlap:
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
