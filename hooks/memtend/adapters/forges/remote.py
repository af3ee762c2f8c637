"""`origin`: fetching just enough history, and pushing without ever overwriting another's commit."""

import base64
import os
import re
import subprocess
from dataclasses import dataclass
from enum import Enum, auto

from memtend.adapters.forges.address import ForgeAddress
from memtend.adapters.forges.http import GRANT_WRITE, REPLACE_TOKEN
from memtend.adapters.git.repository import Git
from memtend.errors import MemtendError

ORIGIN = "origin"
TIMEOUT_SECONDS = 600
DEPTHS = (64, 512, 4096)


class Push(Enum):
    DONE = auto()
    MOVED = auto()  # someone else pushed first


class PushRefused(MemtendError):
    """The server was reached and a rule of its own said no, as on a protected branch."""


def origin_url(git: Git) -> str:
    """Empty when there is no such remote."""
    return git.answer("remote", "get-url", ORIGIN) or ""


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

    def branches(self, pattern: str) -> dict[str, str]:
        """Name -> tip."""
        listing = self._talk("ls-remote", ORIGIN, f"refs/heads/{pattern}").stdout.decode(errors="replace")
        return {name: commit for commit, name in re.findall(r"(\w+)\trefs/heads/(\S+)", listing)}

    def pull_heads(self) -> set[str]:
        """The last commit of every pull request, open or not."""
        return set(self._talk("ls-remote", ORIGIN, "refs/pull/*/head").stdout.decode(errors="replace").split()[::2])

    def tip(self, branch: str) -> str | None:
        return self.branches(branch).get(branch)

    def fetch_base(self, branch: str) -> str:
        """The branch's tip, with all that leads to it from what this clone has."""
        tip = self.tip(branch)
        if tip is None:
            raise MemtendError(f"origin has no branch {branch}", f"Push it first: `git push origin {branch}`.")
        if self.git.commit_of(tip):
            return tip
        self._fetch(f"refs/heads/{branch}")
        return self.git.text("rev-parse", "FETCH_HEAD")

    def fetch_pull(self, number: int, branch: str) -> str | None:
        """A pull request's last commit, which the forge keeps after its branch is merged or deleted."""
        refs = (f"refs/pull/{number}/head", f"refs/heads/{branch}")
        present = self._talk("ls-remote", ORIGIN, *refs).stdout.decode(errors="replace").split()
        ref = next((ref for ref in refs if ref in present), None)
        if ref is None:
            return None
        self._fetch(ref, depth=DEPTHS[1])
        return self.git.text("rev-parse", "FETCH_HEAD")

    def fetch_to_fork(self, branch: str, base: str) -> tuple[str, str]:
        """The tips of a branch and its base. A shallow clone is deepened until it shows where they parted."""
        refs = (f"refs/heads/{branch}", f"refs/heads/{base}")
        for depth in (*DEPTHS, 2**31 - 1):
            self._fetch(*refs, depth=depth)
            fetched = (self.git.git_dir / "FETCH_HEAD").read_bytes().decode(errors="replace")
            tip, base_tip = (line.split()[0] for line in fetched.splitlines()[:2])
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
            raise PushRefused(f"origin refused the push to {branch}: {said}", _remedy_for_rule(said))
        raise MemtendError(f"cannot push to origin: {said}", _remedy_for_access(said))

    def require_write_access(self, branch: str) -> None:
        """Writes nothing. A dry run is authorised as a push is, though it meets no branch rule."""
        self._talk("push", "--dry-run", "--no-verify", ORIGIN, f"HEAD:refs/heads/{branch}", doing="push to")

    def _fetch(self, *refs: str, depth: int | None = None) -> None:
        is_shallow = self.git.text("rev-parse", "--is-shallow-repository") == "true"
        limit = [f"--depth={depth}"] if depth and is_shallow else []
        self._talk("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *limit, ORIGIN, *refs)

    def _talk(self, *args: str, doing: str = "read") -> subprocess.CompletedProcess[bytes]:
        done = self.git.attempt(*args, timeout=TIMEOUT_SECONDS)
        if done.returncode:
            raise MemtendError(f"cannot {doing} origin: {said_by(done)}", _remedy_for_access(said_by(done)))
        return done


def said_by(done: subprocess.CompletedProcess[bytes]) -> str:
    """Git's and the server's words on one line, without the credentials that a URL may hold."""
    verdicts = re.findall(rb"(?m)^!\t.*\t(.*)$", done.stdout)
    lines = b"\n".join([done.stderr, *verdicts]).decode(errors="replace").splitlines()
    telling = (line.removeprefix("remote:").strip() for line in lines if "failed to push some refs" not in line)
    return re.sub(r"://[^/\s]*@", "://", " ".join(dict.fromkeys(filter(None, telling))))[:400]


def _remedy_for_rule(said: str) -> str:
    if "refusing to allow" in said and "workflow" in said:
        return "It brings a workflow change, which this token may not push. Merge the base into the branch yourself."
    if "permission denied" in said.lower():
        return GRANT_WRITE
    return "Let the token push to branches named memtend/* (Settings > Branches, or Settings > Rules)."


def _remedy_for_access(said: str) -> str:
    if "publickey" in said:
        return "The token is not used over SSH. Give this machine a key for origin, or give origin its https address."
    if re.search(r"\b401\b|authentication|could not read username", said, re.I):  # git asks for a name after a 401
        return REPLACE_TOKEN
    if re.search(r"\b403\b|denied|not found|not granted", said, re.I):
        return f"Check that GITHUB_TOKEN is for this repository. {GRANT_WRITE}"
    return "Check the remote and the network, then run it again; it goes on where it stopped."
