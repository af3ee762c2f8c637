"""What git runs to merge a file in state/: `python -m memtend.cli.merge_driver BASE OURS THEIRS`."""

import sys
from pathlib import Path

from memtend.review.merge import Overlap, merge_records


def main(base: Path, ours: Path, theirs: Path) -> int:
    """On failure it changes nothing, and git's own merge marks the conflict."""
    try:
        ours.write_bytes(merge_records(base.read_bytes(), ours.read_bytes(), theirs.read_bytes()))
    except Overlap:
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
