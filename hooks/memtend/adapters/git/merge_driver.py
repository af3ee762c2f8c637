"""Tells this clone how to merge the files that .gitattributes marks `merge=memtend`. Git takes that from no commit."""

import shlex
import sys
from pathlib import Path

from memtend.adapters.git.repository import Git

_SETTING = "merge.memtend.driver"
# With --diff3 a conflict shows whole records, and not only the lines in which they differ.
_MARK_CONFLICTS = "git merge-file --diff3 -L ours -L base -L theirs %A %O %B"


def register_merge_driver(git: Git) -> None:
    python = shlex.quote(Path(sys.executable).as_posix())
    # -P keeps the checkout off the import path.
    command = f"{python} -P -m memtend.cli.merge_driver %O %A %B || {_MARK_CONFLICTS}"
    if git.setting(_SETTING) != command:
        git.attempt("config", "--local", _SETTING, command)  # without it a merge only conflicts, so a run goes on
