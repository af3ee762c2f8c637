"""Has the forge make memtend's commits again, under its own signature. Their ids change, and their trees do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from memtend.adapters.forges.forge import Forge, ForgeError, Signatures, TreeChange
from memtend.adapters.forges.remote import Remote
from memtend.adapters.git.repository import Git
from memtend.errors import MemtendError
from memtend.text.lines import output_text

_USE_A_BOT = (
    "Use the job's own token or an App's: the forge signs for no personal token. "
    "Or give git a key, and set `commit.gpgsign`."
)


@dataclass(frozen=True, slots=True)
class _Commit:
    sha: str
    tree: str
    parents: tuple[str, ...]
    message: str
    is_signed: bool


@dataclass(slots=True)
class Signer:
    git: Git
    forge: Forge
    remote: Remote
    warnings: list[str] = field(default_factory=list)
    _asked: dict[str, Signatures] = field(default_factory=dict)  # by branch
    _has_failed: bool = False

    def signed(self, tip: str, base: str, *, kept: Sequence[str]) -> str:
        """`tip`, signed if the branch `base` may ask for that. No commit that leads to `kept` is made again.

        The result is in this clone and on no branch, so a push of it is as safe from races as any other.
        """
        names = self.git.text("rev-list", "--reverse", "--topo-order", tip, "--not", *kept, "--").split()
        commits = [_read(self.git, name) for name in names]
        if self._has_failed or all(commit.is_signed for commit in commits):
            return tip
        if base not in self._asked:
            self._asked[base] = self.forge.signatures_on(base)
        if self._asked[base] == Signatures.NOT_ASKED:
            return tip
        try:
            return self.remote.fetch_commit(self._remade(commits))
        except MemtendError as error:
            self._has_failed = True
            if self._asked[base] == Signatures.REQUIRED:
                self.warnings.append(f"{base} takes only signed commits, and these are not: {error}")
            return tip

    def _remade(self, commits: list[_Commit]) -> str:
        """The new id of the last."""
        remade: dict[str, str] = {}
        for commit in commits:
            parents = [remade.get(parent, parent) for parent in commit.parents]
            # A merge's last parent is the base, from which it differs only in the files under review.
            start = _read(self.git, commit.parents[-1]).tree
            if start != commit.tree and self.forge.write_tree(start, self._changes(start, commit.tree)) != commit.tree:
                raise ForgeError("the forge stored other files than it was sent", "Run it again.")
            signed = self.forge.write_signed_commit(commit.tree, parents, commit.message)
            if signed is None:
                raise ForgeError("the forge did not sign them", _USE_A_BOT)
            remade[commit.sha] = signed
        return remade[commits[-1].sha]

    def _changes(self, old: str, new: str) -> list[TreeChange]:
        fields = self.git.paths("diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", old, new)
        rows = [summary.removeprefix(":").split() for summary in fields[::2]]
        contents = self.git.blobs([new_blob for _, _, _, new_blob, _ in rows])
        return [
            TreeChange(path, old_mode, None) if status == "D" else TreeChange(path, new_mode, content)
            for path, (old_mode, new_mode, _, _, status), content in zip(fields[1::2], rows, contents, strict=True)
        ]


def _read(git: Git, sha: str) -> _Commit:
    header, _, message = output_text(git.run("cat-file", "commit", sha)).partition("\n\n")
    fields = [line.partition(" ")[::2] for line in header.splitlines()]
    parents = tuple(value for name, value in fields if name == "parent")
    return _Commit(sha, fields[0][1], parents, message, any(name.startswith("gpgsig") for name, _ in fields))
