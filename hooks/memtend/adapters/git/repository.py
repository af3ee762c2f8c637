"""The `git` program: a short method for each question put to it."""

import os
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from memtend.errors import MemtendError
from memtend.text.lines import output_text

# Git hands these to hooks relative to the hook's folder, and we run from the repository's root.
_PATH_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_SETTINGS = {
    "GIT_FLUSH": "0",  # else a long log is written one commit at a time
    "GIT_LITERAL_PATHSPECS": "1",  # a file may be called `[draft].md`
    "GIT_OPTIONAL_LOCKS": "0",  # `status` must not take the index lock from under a person's commit
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_IN_PROGRESS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_WRITTEN_PATHS = ("log", "--format=", "--name-only", "-z", "--diff-filter=AM")
SYMLINK_MODE = "120000"


@dataclass(frozen=True, slots=True)
class TreeEntry:
    mode: str
    blob: str


@dataclass(frozen=True, slots=True)
class Git:
    root: Path
    git_dir: Path  # of this worktree
    common_dir: Path  # shared by all worktrees
    env: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def discover(cls, folder: Path | None = None) -> "Git":
        """The repository that holds a folder."""
        folder = (folder or Path.cwd()).absolute()
        env = {name: str(Path(os.environ[name]).absolute()) for name in _PATH_VARIABLES if os.environ.get(name)}
        found = cls(folder, folder, folder, env).attempt(
            "rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"
        )
        if b"dubious ownership" in found.stderr:
            remedy = "If you trust it, add it to git's `safe.directory`."
            raise MemtendError("git refuses this repository, as another user owns it", remedy, path=str(folder))
        if found.returncode:
            remedy = "Run `git init` here, or change to the repository that holds your memory."
            raise MemtendError("not inside a git repository", remedy, path=str(folder))
        root, git_dir, common_dir = ((folder / line).resolve() for line in os.fsdecode(found.stdout).splitlines())
        return cls(root, git_dir, common_dir, env)

    @classmethod
    def create(cls, root: Path) -> "Git":
        git = cls(root, root / ".git", root / ".git")
        git.run("init", "--quiet", "--initial-branch=main")
        return git

    def with_env(self, **env: str) -> "Git":
        return replace(self, env={**self.env, **env})

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, **_SETTINGS, **self.env}

    def attempt(
        self, *args: str, stdin: bytes = b"", timeout: float | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        """Run git and leave its exit code to the caller."""
        try:
            return subprocess.run(
                ["git", *args], cwd=self.root, env=self.environment, input=stdin, capture_output=True, timeout=timeout
            )
        except FileNotFoundError:
            raise MemtendError("the `git` program was not found", "Install git and put it on PATH.") from None
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(args, 1, b"", f"no answer in {timeout:g} seconds".encode())

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*args, stdin=stdin)
        if done.returncode:
            command = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
            raise MemtendError(f"`git {command}` failed: {complaint(done)}", "Put that right and run it again.")
        return done.stdout

    def text(self, *args: str, stdin: bytes = b"") -> str:
        return output_text(self.run(*args, stdin=stdin)).strip()

    def answer(self, *args: str) -> str | None:
        """The output, or None when git says no."""
        done = self.attempt(*args)
        return None if done.returncode else output_text(done.stdout).strip()

    def paths(self, *args: str, stdin: bytes = b"") -> list[str]:
        """The fields of a command that was given `-z`."""
        return os.fsdecode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    def commit_of(self, revision: str) -> str | None:
        return self.answer("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def head(self) -> str | None:
        """None in a repository with no commit."""
        return self.commit_of("HEAD")

    def branch(self) -> str | None:
        ref = self.answer("symbolic-ref", "--quiet", "HEAD")
        return ref.removeprefix("refs/heads/") if ref else None

    def is_ancestor(self, commit: str, of: str) -> bool:
        return self.answer("merge-base", "--is-ancestor", commit, of) is not None

    def is_shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    def setting(self, name: str) -> str:
        return self.answer("config", name) or ""

    def change_setting(self, name: str, value: str) -> None:
        self.run("config", "--local", name, value)

    def hook_path(self, name: str) -> Path:
        return self.root / self.text("rev-parse", "--git-path", f"hooks/{name}")

    def user_name(self) -> str:
        return os.environ.get("GIT_AUTHOR_NAME") or self.setting("user.name")

    def operation_in_progress(self) -> str | None:
        return next((name for marker, name in _IN_PROGRESS.items() if (self.git_dir / marker).exists()), None)

    def commits_behind_upstream(self) -> int:
        return int(self.answer("rev-list", "--count", "HEAD..@{upstream}") or 0)

    def last_change(self, path: str, start: str) -> list[str]:
        """The newest commit up to `start` that changed a path and is no merge, then its parent. Empty if none."""
        options = ("-1", "--no-merges", "--no-follow", "--no-show-signature", "--format=%H %P")
        return (self.answer("log", *options, start, "--", path) or "").split()

    def subject(self, commit: str) -> str:
        return self.text("log", "-1", "--no-show-signature", "--format=%s", commit, "--")

    def renames(self, old: str, new: str) -> dict[str, str]:
        """The old path of each file that was renamed, by its new one."""
        fields = self.paths("diff-tree", "-r", "-z", "--name-status", "--find-renames", "--diff-filter=R", old, new)
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def refs(self, *patterns: str) -> list[str]:
        return self.text("for-each-ref", "--format=%(refname)", *patterns).split()

    def commits_with(self, text: str, start: str, folder: str) -> list[str]:
        """The commits that add or remove a text below a folder, in any case."""
        options = ("--no-follow", "--no-show-signature", "--full-history", "--format=%H", "-i", f"-S{text}")
        return (self.answer("log", *options, start, "--", folder or ".") or "").split()

    def files_with(self, text: str) -> list[str]:
        """The tracked files that hold a text, in any case."""
        done = self.attempt("grep", "-z", "-l", "-i", "-F", "-f", "-", stdin=text.encode())
        return os.fsdecode(done.stdout).split("\0")[:-1]

    def submodules(self, commit: str | None, folder: str) -> list[str]:
        """Those of a commit, or of the index."""
        listing = ("ls-tree", "-r", "-z", commit) if commit else ("ls-files", "--stage", "-z")
        return [row.split("\t", 1)[1] for row in self.paths(*listing, "--", folder or ".") if row.startswith("160000")]

    def changed(self, old: str, new: str) -> list[str]:
        return self.paths("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)

    def written_since(self, commit: str) -> list[str]:
        return self.paths(*_WRITTEN_PATHS, "HEAD", "--not", commit, "--")

    def written_and_unpushed(self, remote: str, pushed: Iterable[str]) -> list[str]:
        return self.paths(*_WRITTEN_PATHS, "--branches", "HEAD", "--not", f"--remotes={remote}", *pushed, "--")

    def fast_forward(self, commit: str) -> str:
        """Returns git's complaint, if any. It refuses rather than overwrite a person's work."""
        done = self.attempt("merge", "--ff-only", "--quiet", "--no-autostash", commit)
        return complaint(done) if done.returncode else ""

    def stage(self, path: str = ".") -> None:
        self.run("add", "--force", "--all", "--", path)

    def commit_without_hooks(self, message: str) -> None:
        self.run("commit", "--quiet", "--no-verify", "--message", message)

    def try_to_commit(self, message: str) -> subprocess.CompletedProcess[bytes]:
        return self.attempt("commit", "--message", message)

    def tree(self, commit: str, folder: str = "", *more: str) -> dict[str, TreeEntry]:
        """The files of a commit below a folder, by their path from the root."""
        rows = (row.split("\t", 1) for row in self.paths("ls-tree", "-r", "-z", commit, "--", folder or ".", *more))
        return {path: TreeEntry(info[:6], info[12:]) for info, path in rows if info[7:11] == "blob"}

    def index(self, folder: str = "", *more: str) -> dict[str, TreeEntry]:
        rows = (row.split("\t", 1) for row in self.paths("ls-files", "--stage", "-z", "--", folder or ".", *more))
        return {path: TreeEntry(info[:6], info[7:-2]) for info, path in rows if not info.startswith("160000")}

    def tracked_matching(self, *globs: str) -> dict[str, TreeEntry]:
        return self.with_env(GIT_LITERAL_PATHSPECS="0").index(*globs)

    def tracked_and_new(self) -> list[str]:
        return self.paths("ls-files", "-z", "--cached", "--others", "--exclude-standard")

    def staged(self, folder: str = "") -> list[str]:
        return self.paths("diff", "--cached", "--name-only", "--no-renames", "-z", "--", folder or ".")

    def blobs(self, names: Sequence[str]) -> list[bytes | None]:
        """The content of each object, in one call; None for one that does not exist."""
        output = self.run("cat-file", "--batch", "--buffer", stdin=os.fsencode("".join(f"{name}\n" for name in names)))
        contents: list[bytes | None] = []
        position = 0
        for _ in names:
            start = output.index(b"\n", position) + 1
            size = output[position : start - 1].rpartition(b" ")[2]
            contents.append(output[start : start + int(size)] if size.isdigit() else None)
            position = start + int(size) + 1 if size.isdigit() else start
        return contents

    def uncommitted(self, folder: str = "") -> list[str]:
        """Paths below a folder that are changed, staged or new."""
        rows = self.paths("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", folder or ".")
        return sorted({row[3:] for row in rows if not row.endswith("/")})

    def outside_sparse_checkout(self, folder: str = "") -> list[str]:
        """Tracked paths below a folder that git leaves out of the work tree."""
        if self.answer("config", "--type=bool", "core.sparseCheckout") != "true":
            return []
        return [row[2:] for row in self.paths("ls-files", "-t", "-z", "--", folder or ".") if row.startswith("S ")]

    def ignored(self, paths: Iterable[str]) -> set[str]:
        # check-ignore refuses the literal-pathspec setting, and exits 1 when nothing is ignored.
        done = self.with_env(GIT_LITERAL_PATHSPECS="0").attempt("check-ignore", "-z", "--stdin", stdin=nul_list(paths))
        return set(os.fsdecode(done.stdout).split("\0")[:-1])


def nul_list(items: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(item) + b"\0" for item in items)


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    """What git said was wrong, on one line."""
    lines = [line.strip() for line in output_text(done.stderr).splitlines() if line.strip()]
    errors = [line.partition(": ")[2] for line in lines if line.startswith(("fatal:", "error:"))]
    return (errors or lines or [f"exit code {done.returncode}"])[0].rstrip(".")
