"""Gets the history that a shallow clone lacks, as far back as memory goes and no further."""

from collections.abc import Collection

from memtend.adapters.forges.remote import ORIGIN, TIMEOUT_SECONDS, origin_url, said_by
from memtend.adapters.git.repository import Git

STEPS = (200, 800, 3_000, 16_000)  # commits
# Contents are most of a history's weight, and git fetches the few that are read.
_WITHOUT_CONTENTS = "--filter=blob:none"


def deepen(git: Git, tip: str, files: Collection[str]) -> str | None:
    """Fetches until the history of `tip` starts before these files did. Returns why it could not, or None."""
    for commits in STEPS:
        if not is_cut_short(git, tip, files):
            return None
        if not origin_url(git):
            return f"it has no remote named {ORIGIN}"
        before = _cuts(git, tip)
        options = ("--quiet", "--no-tags", "--no-recurse-submodules", _WITHOUT_CONTENTS, f"--deepen={commits}")
        done = git.attempt("fetch", *options, ORIGIN, *before, timeout=TIMEOUT_SECONDS)
        if done.returncode:
            return f"{ORIGIN} gave no more ({said_by(done)})"
        if _cuts(git, tip) == before:
            return f"{ORIGIN} has no more"
    return f"memory is over {sum(STEPS):,} commits old" if is_cut_short(git, tip, files) else None


def is_cut_short(git: Git, tip: str, files: Collection[str]) -> bool:
    """Whether one of the files is already there where the clone's history stops."""
    return any(not git.tree(commit).keys().isdisjoint(files) for commit in _cuts(git, tip))


def _cuts(git: Git, tip: str) -> list[str]:
    """The commits behind `tip` whose parents were left out."""
    if not git.is_shallow():
        return []
    oldest = git.text("rev-list", "--max-parents=0", tip).split()
    headers = (git.text("cat-file", "commit", commit).partition("\n\n")[0] for commit in oldest)
    return [commit for commit, header in zip(oldest, headers, strict=True) if "\nparent " in header]
