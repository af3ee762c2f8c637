"""`origin`: fetching just enough history, and pushing without ever overwriting another's commit."""

import base64
import os
import re
import subprocess
from dataclasses import dataclass
from enum import Enum, auto

from memtend.adapters.forges.address import ForgeAddress, host_and_repository
from memtend.adapters.forges.forge import Forge
from memtend.adapters.git.repository import Git
from memtend.errors import MemtendError
from memtend.text.lines import output_text

ORIGIN = "origin"
TIMEOUT_SECONDS = 600
DEPTHS = (64, 512, 4096)
_GIVE_A_KEY = "The token is not used over SSH. Give this machine a key for origin, or give origin its https address."
_TRY_AGAIN = "Check the remote and the network, then run it again; it goes on where it stopped."


class Push(Enum):
    DONE = auto()
    MOVED = auto()  # someone else pushed first


class PushRefused(MemtendError):
    """The server was reached and a rule of its own said no, as on a protected branch."""


def origin_url(git: Git) -> str:
    """Empty when there is no such remote."""
    return git.answer("remote", "get-url", ORIGIN) or ""


def origin_host(git: Git) -> str:
    return host_and_repository(origin_url(git))[0]


def likely_default_branch(git: Git) -> str:
    """As far as this clone can tell without asking origin."""
    if named := git.answer("symbolic-ref", "--quiet", f"refs/remotes/{ORIGIN}/HEAD"):
        return named.removeprefix(f"refs/remotes/{ORIGIN}/")
    usual = [f"refs/{place}/{name}" for place in (f"remotes/{ORIGIN}", "heads") for name in ("main", "master")]
    return next((ref.rpartition("/")[2] for ref in usual if git.commit_of(ref)), git.branch() or "main")


def tracks_every_branch(git: Git) -> bool:
    """Not so in a clone made with `--single-branch` or `--depth`."""
    return "refs/heads/*:" in (git.answer("config", "--get-all", f"remote.{ORIGIN}.fetch") or "")


def with_credential(git: Git, address: ForgeAddress) -> Git:
    """Git with the token for `origin` in its environment, so that it is in no file and no command line."""
    url = origin_url(git)
    if not url:
        raise MemtendError("this repository has no remote named origin", "Add it with `git remote add origin URL`.")
    if not address.serves(url):
        return git
    credential = base64.b64encode(f"x-access-token:{address.token}".encode()).decode()
    # The empty value drops the header that actions/checkout may have left: a second one is answered with 400.
    values = ("", f"Authorization: Basic {credential}")
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    env = {"GIT_CONFIG_COUNT": str(first + len(values))}
    for index, value in enumerate(values, first):
        env |= {f"GIT_CONFIG_KEY_{index}": f"http.{url}.extraHeader", f"GIT_CONFIG_VALUE_{index}": value}
    return git.with_env(**env)


@dataclass(frozen=True, slots=True)
class Remote:
    git: Git
    forge: Forge

    def branches(self, pattern: str) -> dict[str, str]:
        """Name -> tip."""
        refs = self._refs(f"refs/heads/{pattern}")
        return {ref.removeprefix("refs/heads/"): tip for ref, tip in refs.items() if ref.startswith("refs/heads/")}

    def pull_heads(self) -> set[str]:
        """The last commit of every pull request, open or not."""
        return set(self._refs(self.forge.pull_ref.format("*")).values())

    def tip(self, branch: str) -> str | None:
        return self.branches(branch).get(branch)

    def fetch_base(self, branch: str) -> str:
        """The branch's tip, with all that leads to it from what this clone has."""
        tip = self.tip(branch)
        if tip is None:
            raise MemtendError(f"origin has no branch {branch}", f"Push it first: `git push origin {branch}`.")
        return tip if self.git.commit_of(tip) else self._fetch(f"refs/heads/{branch}")[0]

    def fetch_commit(self, commit: str) -> str:
        return self._fetch(commit)[0]

    def fetch_pull(self, number: int, branch: str) -> str | None:
        """A pull request's last commit, which the forge keeps after its branch is merged or deleted."""
        refs = (self.forge.pull_ref.format(number), f"refs/heads/{branch}")
        present = self._refs(*refs)
        ref = next((ref for ref in refs if ref in present), None)
        return self._fetch(ref, depth=DEPTHS[1])[0] if ref else None

    def fetch_to_fork(self, branch: str, base: str) -> tuple[str, str]:
        """The tips of a branch and its base. A shallow clone is deepened until it shows where they parted."""
        for depth in (*DEPTHS, 2**31 - 1):
            tip, base_tip = self._fetch(f"refs/heads/{branch}", f"refs/heads/{base}", depth=depth)
            # Where history is cut off, a commit seems to have no parent.
            if not self.git.text("rev-list", "--max-parents=0", f"{base_tip}..{tip}"):
                return tip, base_tip
        raise MemtendError(f"{branch} shares no history with {base}", "Close its pull request and delete the branch.")

    def push(self, commit: str, branch: str, expected: str | None, *, replace: bool = False) -> Push:
        """Move a branch that is at `expected` (None: that does not exist). Only `replace` may drop commits."""
        ref = f"refs/heads/{branch}"
        lease = [f"--force-with-lease={ref}:{expected or ''}"] if replace or expected is None else []
        arguments = ("push", "--porcelain", "--no-follow-tags", *lease, ORIGIN, f"{commit}:{ref}")
        done = self.git.attempt(*arguments, timeout=TIMEOUT_SECONDS)
        if not done.returncode:
            return Push.DONE
        # Servers word a lost race in many ways, so the tip decides.
        tip = self.tip(branch)
        if tip != expected:
            return Push.DONE if tip == commit else Push.MOVED
        said = said_by(done)
        if b"[remote rejected]" in done.stdout:
            raise PushRefused(f"origin refused the push to {branch}: {said}", self.forge.remedy_for_rule(said))
        raise MemtendError(f"cannot push to origin: {said}", self._remedy_for_access(said))

    def require_write_access(self, branch: str) -> None:
        """Writes nothing. A dry run is authorised as a push is, though it meets no branch rule."""
        self._talk("push", "--dry-run", "--no-verify", ORIGIN, f"HEAD:refs/heads/{branch}", doing="push to")

    def _refs(self, *patterns: str) -> dict[str, str]:
        listing = output_text(self._talk("ls-remote", ORIGIN, *patterns).stdout)
        return {ref: commit for commit, ref in re.findall(r"(\w+)\t(\S+)", listing)}

    def _fetch(self, *refs: str, depth: int | None = None) -> list[str]:
        """The tip of each."""
        limit = [f"--depth={depth}"] if depth and self.git.is_shallow() else []
        self._talk("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *limit, ORIGIN, *refs)
        fetched = output_text((self.git.git_dir / "FETCH_HEAD").read_bytes())
        return [line.split()[0] for line in fetched.splitlines()[: len(refs)]]

    def _talk(self, *args: str, doing: str = "read") -> subprocess.CompletedProcess[bytes]:
        done = self.git.attempt(*args, timeout=TIMEOUT_SECONDS)
        if done.returncode:
            raise MemtendError(f"cannot {doing} origin: {said_by(done)}", self._remedy_for_access(said_by(done)))
        return done

    def _remedy_for_access(self, said: str) -> str:
        if "publickey" in said:
            return _GIVE_A_KEY
        return self.forge.remedy_for_access(said) or _TRY_AGAIN


def said_by(done: subprocess.CompletedProcess[bytes]) -> str:
    """Git's and the server's words on one line, without the credentials that a URL may hold."""
    verdicts = re.findall(rb"(?m)^!\t.*\t(.*)$", done.stdout)
    lines = output_text(b"\n".join([done.stderr, *verdicts])).splitlines()
    telling = (line.removeprefix("remote:").strip() for line in lines if "failed to push some refs" not in line)
    return re.sub(r"://[^/\s]*@", "://", " ".join(dict.fromkeys(filter(None, telling))))[:400]
