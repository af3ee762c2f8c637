"""The checkout's part in `consolidate --pr`: it names the base, may bring captures, and follows afterwards."""

from collections.abc import Mapping

from memtend.adapters.forges.remote import ORIGIN
from memtend.adapters.forges.review_branch import branch_order
from memtend.adapters.git.repository import Git
from memtend.adapters.store.transaction import transaction
from memtend.commands.pull_request.reviews import Reviews
from memtend.errors import MemtendError


def current_base(reviews: Reviews, environ: Mapping[str, str]) -> str:
    """The branch that is checked out; on a detached HEAD, the workflow's branch or else the default one."""
    ref = environ.get(reviews.forge.base_variable, "")
    named = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else ""
    base = reviews.workspace.git.branch() or named or reviews.forge.default_branch()
    if branch_order(base):
        raise MemtendError(f"{base} is a review's own branch", "Check out its base, or run `memtend sync-review`.")
    return base


def catch_up(reviews: Reviews, base: str) -> None:
    """Bring the checkout up to the base, and refuse one that would push more than this instance."""
    git = reviews.workspace.git
    with transaction(reviews.workspace) as writer:
        writer.refuse_during_merge()
        tip, head = reviews.remote.fetch_base(base), git.head()
        if head is None or git.is_ancestor(head, tip):
            for problem in fast_forward(git, tip):
                raise MemtendError(problem)
        elif git.branch() is None:
            # On a pull request this is its test merge, and pushing that would merge it unreviewed.
            cause = f"HEAD is detached at a commit that is not on {base}, as in a run for a pull request or a fork"
            raise MemtendError(cause, f"Check out {base}, or start the workflow by schedule or by hand.")
        elif not git.is_ancestor(tip, head):
            raise diverged(base)
        elif others := reviews.history.changed_elsewhere(tip, head):
            cause = f"{base} has unpushed commits that change more than this instance, such as {others[0]}"
            raise MemtendError(cause, "Push them yourself first, or leave out --pr.")


def diverged(base: str) -> MemtendError:
    return MemtendError(f"{base} has new commits both here and on {ORIGIN}", "Run `git pull --rebase`, then try again.")


def fast_forward(git: Git, commit: str) -> list[str]:
    """Returns a warning if it cannot."""
    complaint = "" if git.is_ancestor(commit, "HEAD") else git.fast_forward(commit)
    return [f"this checkout is behind {ORIGIN}: {complaint}. Run `git pull`."] if complaint else []
