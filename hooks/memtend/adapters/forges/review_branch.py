"""A review's branch in git: its name, which of its commits are memtend's, and writing more of them."""

import itertools
import re
import tempfile
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from urllib.parse import quote

from memtend.adapters.git.commits import commit_tree, tree_with_changes, tree_with_entries
from memtend.adapters.store.workspace import Workspace
from memtend.agents.agent_files import can_be_tended, is_published_rule
from memtend.memory import layout
from memtend.memory.snapshot import Changes, Snapshot
from memtend.publishing.places import possible_block_files
from memtend.review.merge import Overlap, merged
from memtend.text.lines import digest

BRANCH_PREFIX = "memtend/review-"
TIER_1, SYNC = "tier-1", "sync"  # steps; a proposal's commit has the proposal's ID as its step
_BRANCH = re.compile(rf"{BRANCH_PREFIX}(\d{{4}}-\d\d-\d\d)(?:-(\d+))?")
# The tree is named so that a commit which a person amended or rebased no longer passes for memtend's.
_SEAL = re.compile(r"^Memtend-Step: (?P<step>\S+) (?P<instance>\S+) (?P<tree>[0-9a-f]{12})\n?", re.MULTILINE)
_LONGEST_BRANCH = 500  # commits


def branch_order(name: str) -> tuple[str, int] | None:
    """What review branches sort by; None for any other branch."""
    found = _BRANCH.fullmatch(name)
    return (found[1], int(found[2] or 1)) if found else None


def new_branch_name(today: date, used: Iterable[str]) -> str:
    numbers = [order[1] for order in map(branch_order, used) if order and order[0] == str(today)]
    return f"{BRANCH_PREFIX}{today}-{max(numbers) + 1}" if numbers else f"{BRANCH_PREFIX}{today}"


@dataclass(frozen=True, slots=True)
class Commit:
    sha: str
    parents: tuple[str, ...]
    message: str  # without the seal
    step: str  # empty unless memtend made it for this instance
    is_untouched: bool

    @property
    def is_proposal(self) -> bool:
        return self.step not in ("", TIER_1, SYNC)


@dataclass(frozen=True, slots=True)
class InstanceCommits:
    """Reads and writes the commits of one instance."""

    workspace: Workspace

    def commits(self, *revisions: str) -> list[Commit]:
        """Newest first."""
        shape = ("--format=%H%x00%T%x00%P%x00%B", "-z", "--no-show-signature", "--topo-order", f"-{_LONGEST_BRANCH}")
        fields = self.workspace.git.paths("log", *shape, *revisions, "--")
        return [self._commit(*fields[start : start + 4]) for start in range(0, len(fields), 4)]

    def write(self, parent: str, changes: Changes, message: str, step: str) -> str:
        return self._sealed(self._tree(parent, changes), [parent], message, step)

    def write_merge(self, branch: "ReviewBranch", changes: Changes, message: str) -> str:
        """Merge the base into the branch: its tree, these changes, and what people did to other files."""
        git = self.workspace.git
        elsewhere = self.changed_elsewhere(branch.fork, branch.tip)
        outside = set(elsewhere).difference(self._tended_among(elsewhere, branch.fork))
        for path in outside & set(git.changed(branch.fork, branch.base)):
            raise Overlap(path)
        entries = git.tree(branch.tip) if outside else {}
        tree = tree_with_entries(git, branch.base, {path: entries.get(path) for path in outside})
        return self._sealed(self._tree(tree, changes), [branch.tip, branch.base], message, SYNC)

    def changed(self, old: str, new: str) -> list[str]:
        """The instance's files and the agents' own that it tends at `old`, as a snapshot names them."""
        paths = self.workspace.git.changed(old, new)
        tended = self._tended_among(paths, old)
        inside = (path for path in paths if self.workspace.holds(path) and path not in tended)
        return [*(path.removeprefix(self.workspace.prefix) for path in inside), *map(layout.in_repository, tended)]

    def changed_elsewhere(self, old: str, new: str) -> list[str]:
        """Outside the instance, by path from the root."""
        return [path for path in self.workspace.git.changed(old, new) if not self.workspace.holds(path)]

    def inputs(self, commit: str) -> str:
        """A digest of the instance's files."""
        return digest(*(f"{path} {entry.blob}" for path, entry in self.workspace.entries_at(commit).items()))

    def latest_proposal_ids(self, tip: str) -> set[str]:
        """Those of the last unbroken run of proposals' commits."""
        commits = itertools.dropwhile(lambda commit: commit.step in ("", SYNC), self.commits("--first-parent", tip))
        return {commit.step for commit in itertools.takewhile(lambda commit: commit.is_proposal, commits)}

    def ground_of(self, tip: str, proposal_ids: Collection[str]) -> str | None:
        """The commit that these proposals' commits were first put on."""
        own = [commit for commit in self.commits("--first-parent", tip) if commit.step in proposal_ids]
        return next((commit.parents[0] for commit in reversed(own) if commit.parents), None)

    def is_latest_writer(self, tip: str) -> bool:
        """Whether the newest of memtend's commits that lead to `tip` was made for this instance."""
        sealed = (each for each in self.commits("--first-parent", tip) if each.step or _SEAL.search(each.message))
        return next((bool(commit.step) for commit in sealed), False)

    def _commit(self, sha: str, tree: str, parents: str, message: str) -> Commit:
        seal = _SEAL.search(message)
        if not seal or seal["instance"] != quote(self.workspace.name):
            return Commit(sha, tuple(parents.split()), message, "", is_untouched=False)
        return Commit(sha, tuple(parents.split()), _SEAL.sub("", message), seal["step"], tree.startswith(seal["tree"]))

    def _tree(self, base: str, changes: Changes) -> str:
        shown = {self.workspace.shown(path): content for path, content in changes.items()}
        return tree_with_changes(self.workspace.git, base, shown)

    def _sealed(self, tree: str, parents: Sequence[str], message: str, step: str) -> str:
        ends_in_trailer = re.search(r"\n[\w-]+: .*\Z", message.rstrip())
        gap = "\n" if ends_in_trailer else "\n\n"
        seal = f"Memtend-Step: {step} {quote(self.workspace.name)} {tree[:12]}"
        return commit_tree(self.workspace.git, tree, parents, message.rstrip() + gap + seal)

    def _tended_among(self, paths: Iterable[str], commit: str) -> list[str]:
        prefix = self.workspace.prefix
        likely = [p for p in paths if can_be_tended(p) and not layout.is_in_instance(p, prefix)]
        if not likely:
            return []
        snapshot = self.workspace.snapshot_at(commit)
        assert snapshot.repository
        published = {*possible_block_files(snapshot.repository.tree), *filter(is_published_rule, likely)}
        reviewed = published if snapshot.config.publish_memory else set()
        return [path for path in likely if path in reviewed or snapshot.may_edit(layout.in_repository(path))]


class ReviewBranch:
    """A fetched branch, and how it stands to its base."""

    def __init__(self, history: InstanceCommits, name: str, tip: str, base: str) -> None:
        self._history = history
        self._workspace = history.workspace
        self.name, self.tip, self.base = name, tip, base
        self.fork = self._workspace.git.text("merge-base", tip, base)
        self.commits = history.commits(f"{base}..{tip}")

    @property
    def tier_1(self) -> Commit | None:
        """The commit that the proposals sit on, if the base lacks it. It may be a local run's, with no seal."""
        oldest_proposal = next((commit for commit in reversed(self.commits) if commit.is_proposal), None)
        beneath = oldest_proposal.parents if oldest_proposal else ()
        return next((commit for commit in self.commits if commit.step == TIER_1 or commit.sha in beneath), None)

    @property
    def is_ours(self) -> bool:
        """Whether memtend began it for this instance."""
        return any(commit.step for commit in self.commits)

    @property
    def is_only_ours(self) -> bool:
        return all(commit.is_untouched for commit in self.commits)

    @property
    def proposal_ids(self) -> set[str]:
        return {commit.step for commit in self.commits if commit.is_proposal}

    def with_tier_1(self, commit: str) -> Snapshot:
        """A commit of the base, with the Tier-1 changes that the branch carries, if any. Raises Overlap."""
        snapshot_at = self._workspace.snapshot_at
        if self.tier_1 is None:
            return snapshot_at(commit)
        start = self._workspace.git.text("merge-base", self.tier_1.sha, self.base)
        paths = self._history.changed(start, self.tier_1.sha)
        return merged(snapshot_at(start), snapshot_at(self.tier_1.sha), snapshot_at(commit), paths)

    def conflicts(self) -> bool:
        """Whether git would fail to merge the files under review. The forge's own answer comes late, or not at all."""
        states = [self.tip]
        if self.is_only_ours and all(len(commit.parents) == 1 for commit in self.commits):
            # A rebase merge also replays the edits that a later sync undid.
            states += [commit.parents[0] for commit in self.commits if commit.step == SYNC]
        return any(map(self._conflicts_at, states))

    def _conflicts_at(self, state: str) -> bool:
        both = set(self._history.changed(self.fork, state)) & set(self._history.changed(self.fork, self.base))
        sides = [self._workspace.snapshot_at(commit) for commit in (state, self.fork, self.base)] if both else []
        return any(self._conflict([side.read(path) for side in sides]) for path in sorted(both))

    def _conflict(self, versions: list[bytes | None]) -> bool:
        if versions[0] == versions[2]:
            return False
        if None in versions:
            return True
        with tempfile.TemporaryDirectory(prefix="memtend-") as scratch:
            files = [Path(scratch, name) for name in ("branch", "fork", "base")]
            for file, content in zip(files, versions, strict=True):
                file.write_bytes(content or b"")
            return self._workspace.git.answer("merge-file", "--quiet", "--stdout", *map(str, files)) is None
