"""One instance's reviews on the forge, told apart from every other pull request."""

import itertools
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from memtend.adapters.forges.forge import Forge, Pull
from memtend.adapters.forges.remote import Remote, origin_url, with_credential
from memtend.adapters.forges.review_branch import InstanceCommits, ReviewBranch, branch_order
from memtend.adapters.forges.signing import Signer
from memtend.adapters.forges.table import forge_named_by
from memtend.adapters.store.workspace import Workspace
from memtend.review.ticks import Marker, Stage, read_marker, with_marker


@dataclass(frozen=True, slots=True)
class Reviews:
    workspace: Workspace
    forge: Forge
    remote: Remote
    history: InstanceCommits
    signer: Signer

    def open(self, base: str | None = None) -> Iterator[Pull]:
        """Newest first. There is one at most, until a person reopens an older one."""
        return (pull for pull in self.forge.open_pulls() if self._is_ours(pull, base))

    def ended(self, base: str) -> list[Pull]:
        """Newest first, down to one that was merged or settled: it was built on the outcome of all before it."""
        pulls = []
        for pull in self.forge.closed_pulls():
            if self._is_ours(pull, base):
                pulls.append(pull)
                if pull.is_merged or self.marker(pull).stage == Stage.SETTLED:
                    break
        return pulls

    def successor(self, pull: Pull) -> Pull | None:
        """A later review, open or not. It was built on this one's outcome, so this one was reopened too late."""
        listings = (self.forge.open_pulls(), self.forge.closed_pulls())
        later = (itertools.takewhile(lambda other: other.number > pull.number, listing) for listing in listings)
        return next((other for other in itertools.chain(*later) if self._is_ours(other, pull.base)), None)

    def marker(self, pull: Pull) -> Marker:
        return read_marker(pull.body) or Marker(self.workspace.name)

    def at_stage(self, pull: Pull, stage: Stage) -> str:
        """The body, marked with this stage."""
        return with_marker(pull.body, replace(self.marker(pull), stage=stage))

    def branch(self, name: str, base: str) -> ReviewBranch:
        return ReviewBranch(self.history, name, *self.remote.fetch_to_fork(name, base))

    def _is_ours(self, pull: Pull, base: str | None) -> bool:
        if not branch_order(pull.branch) or base not in (None, pull.base):
            return False
        if marker := read_marker(pull.body):
            return marker.instance == self.workspace.name
        # Someone rewrote the body, so the commits must tell.
        head = self.remote.fetch_pull(pull.number, pull.branch)
        return head is not None and self.history.is_latest_writer(head)


@contextmanager
def connect(workspace: Workspace) -> Iterator[Reviews]:
    forge = forge_named_by(os.environ).connect(os.environ, origin_url(workspace.git))
    with closing(forge):
        workspace = replace(workspace, git=with_credential(workspace.git, forge.address))
        remote = Remote(workspace.git, forge)
        yield Reviews(workspace, forge, remote, InstanceCommits(workspace), Signer(workspace.git, forge, remote))
