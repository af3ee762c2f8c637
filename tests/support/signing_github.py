"""A stand-in for GitHub's pull requests and git data, over a real bare repository. It signs as GitHub says it does."""

import base64
import itertools
import json
import re
import subprocess
from unittest import mock

import httpx

from tests.support.github import ScriptedGitHub
from tests.support.repo import Repo

REPOSITORY = "/repos/acme/notes"
BOT = "sample[bot] <bot@example.test> 1780000000 +0000"
SIGNATURE = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n sample\n -----END PGP SIGNATURE-----\n"


class SigningGitHub(ScriptedGitHub):
    """It answers by itself, and its traffic is checked as a scripted one's is. It holds one pull request."""

    def __init__(self, repo):
        super().__init__("api.github.com", "")
        self.repo, self.bare = repo, repo.root.parent / "origin.git"
        self.is_bot, self.rule, self.pull, self.posted = True, "", None, []
        self._clones = itertools.count()
        repo.git("clone", "-q", "--bare", ".", str(self.bare))
        client = httpx.Client
        self._patch = mock.patch("httpx.Client", lambda **options: client(**options | {"transport": self.transport}))

    def __enter__(self):
        self._patch.start()
        return self

    def __exit__(self, *_):
        self._patch.stop()

    @property
    def branch(self):
        return self.pull["head"]["ref"]

    def require_signatures(self, rule):
        """By a "ruleset", which any token may read, or by "protection", which only an administrator's may."""
        self.rule = rule

    def clone(self, branch="main"):
        clone = Repo(self.bare.parent / f"clone{next(self._clones)}")
        self.repo.git("clone", "-q", "--depth", "1", "--branch", branch, self.bare.as_uri(), str(clone.root))
        clone.env |= {"GITHUB_API_URL": "https://forge.test", "GITHUB_REPOSITORY": "acme/notes", "GITHUB_TOKEN": "x"}
        return clone

    def git(self, *args, stdin=b""):
        done = subprocess.run(["git", *args], cwd=self.bare, env=self.repo.env, input=stdin, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()

    def diff(self):
        return self.git("diff", f"main...{self.branch}", "--", "instance/memory")

    def unsigned(self, since):
        commits = self.git("rev-list", f"{since}..{self.branch}").split()
        assert commits
        return [commit for commit in commits if "\ngpgsig " not in self.git("cat-file", "commit", commit)]

    def untick_all(self):
        self.pull["body"] = self.pull["body"].replace("- [x]", "- [ ]")

    def _answer(self, request):
        path = request.url.path.removeprefix(REPOSITORY)
        if request.method == "POST":
            self.posted.append(path)
            self.reply(*self._create(path, json.loads(request.content)))
        elif request.method == "PATCH":
            self.pull |= json.loads(request.content)
            self.reply(self.pull)
        else:
            self.reply(self._read(path, request.url.params))
        return super()._answer(request)

    def _read(self, path, query):
        if path.startswith("/rules/"):
            return [{"type": "required_signatures"}] if self.rule == "ruleset" else []
        if path.startswith("/branches/"):
            return self.sample("branch-with-protection", protected=bool(self.rule))
        if path == "/pulls":
            is_listed = self.pull and query["state"] == self.pull["state"]
            return [self.sample("pull-request-simple", **self.pull)] if is_listed else []
        return self.pull if re.fullmatch(r"/pulls/\d+", path) else []

    def _create(self, path, sent):
        named = (
            [sent["base_tree"]] if "base_tree" in sent else [sent["tree"], *sent["parents"]] if "tree" in sent else []
        )
        if "missing" in self.git("cat-file", "--batch-check", stdin="\n".join(named).encode()):
            return self.sample("validation-error", message="No such object"), 422
        if path == "/git/blobs":
            return self.sample("short-blob", sha=self._object("blob", base64.b64decode(sent["content"]))), 201
        if path == "/git/trees":
            return self.sample("git-tree", sha=self._tree(sent)), 201
        if path == "/git/commits":
            return self._commit(sent)
        ends = {
            end: {"ref": sent[end], "label": sent[end], "repo": self.sample("repository")} for end in ("head", "base")
        }
        self.pull = self.sample("pull-request", state="open", body=sent["body"], **ends)
        return self.pull, 201

    def _object(self, kind, content):
        return self.git("hash-object", "-w", "-t", kind, "--stdin", stdin=content)

    def _tree(self, sent):
        self.git("read-tree", sent["base_tree"])
        for entry in sent["tree"]:
            blob = self._object("blob", entry["content"].encode()) if "content" in entry else entry["sha"]
            row = f"{entry['mode']} {blob}" if blob else f"0 {'0' * 40}"
            self.git("update-index", "--index-info", stdin=f"{row}\t{entry['path']}\n".encode())
        return self.git("write-tree")

    def _commit(self, sent):
        is_signed = self.is_bot and sent.keys() == {"message", "tree", "parents"}
        parents = "".join(f"parent {parent}\n" for parent in sent["parents"])
        header = f"tree {sent['tree']}\n{parents}author {BOT}\ncommitter {BOT}\n{SIGNATURE if is_signed else ''}"
        sha = self._object("commit", f"{header}\n{sent['message']}".encode())
        return self.sample("git-commit", sha=sha, verification={"verified": is_signed}), 201
