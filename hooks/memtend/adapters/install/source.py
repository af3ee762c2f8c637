"""Where others can get this memtend from: the record of its installation (PEP 610), or `--source`."""

import json
import re
import shlex
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit

from memtend.adapters.forges.address import host_and_repository
from memtend.adapters.git.repository import Git
from memtend.errors import MemtendError
from memtend.text.lines import output_text
from memtend.version import __version__

LOOKUP_SECONDS = 15


@dataclass(frozen=True, slots=True)
class InstallSource:
    url: str
    revision: str

    @property
    def is_pinned(self) -> bool:
        return bool(re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", self.revision))

    @property
    def host(self) -> str:
        """Empty for a repository on this machine."""
        return host_and_repository(self.url)[0]


def installed_source() -> InstallSource | None:
    """None after an install from a folder, a wheel, an archive or a repository that only this machine has."""
    try:
        record = json.loads(metadata.distribution("memtend").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return None
    vcs = record.get("vcs_info", {})
    if vcs.get("vcs") != "git" or record.get("subdirectory"):
        return None
    source = _source(record["url"], vcs["commit_id"])
    return source if source.host else None


def named_source(text: str) -> InstallSource:
    """Read URL or URL@REVISION, and pin it to a commit if the repository can be reached."""
    url, revision = _split_revision(text.removeprefix("git+"))
    if Path(url).is_dir():
        url = Path(url).resolve().as_uri()
    if not re.fullmatch(r"(https?|ssh|git|file)://[^\s'\"#?]+|\w[\w.-]*@[\w.-]+:[\w./~-]+", url):
        raise MemtendError(
            "--source is not a git URL",
            "Give the repository that holds memtend, as https://HOST/OWNER/NAME[@REVISION].",
        )
    source = _source(url, revision)
    if source.is_pinned:
        return source
    return _source(url, _commit_at(url, revision or "HEAD") or revision or f"v{__version__}")


def local_command() -> str:
    """How a shell on this machine can start this memtend."""
    return "memtend" if shutil.which("memtend") else f"{shlex.quote(Path(sys.executable).as_posix())} -m memtend"


def own_program() -> str | None:
    """The `memtend` of this installation, as a path that Git's sh can run."""
    found = shutil.which("memtend", path=sysconfig.get_path("scripts")) or shutil.which("memtend")
    return Path(found).absolute().as_posix() if found else None


def _split_revision(text: str) -> tuple[str, str]:
    """An @ before the path belongs to a user name."""
    found = re.fullmatch(r"(?P<url>(?:\w+://[^/]*/|[^/]*:(?!//)|\.*/)[^@]*)@(?P<revision>\w[\w./-]*)", text)
    return (found["url"], found["revision"]) if found else (text, "")


def _source(url: str, revision: str) -> InstallSource:
    parts = urlsplit(url)
    if parts.scheme in ("http", "https"):
        # The URL goes into committed files, and a private install may have had a token in it.
        url = urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2]))
    return InstallSource(url, revision)


def _commit_at(url: str, revision: str) -> str:
    done = Git.discover().attempt("ls-remote", "--", url, revision, f"{revision}^{{}}", timeout=LOOKUP_SECONDS)
    commits = {name: commit for commit, name in re.findall(r"(\w+)\t(\S+)", output_text(done.stdout))}
    names = (f"refs/tags/{revision}^{{}}", f"refs/tags/{revision}", f"refs/heads/{revision}", revision)
    return next((commits[name] for name in names if name in commits), "")
