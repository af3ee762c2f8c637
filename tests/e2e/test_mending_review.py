"""Stale lines in the scheduled job, on a real Gitea, and in the hook under real pre-commit."""

import sys

from tests.support.gitea import Gitea
from tests.support.scheduled import NEXT_WEEK, Scheduled
from tests.support.tools import require

AGENTS = "- Run `tools/a.sh`\n- `tools/b.sh` builds the site\n- Always run `tools/c.sh` first, and sign tags\n"


def with_tools(repo):
    repo.commit({f"../tools/{name}.sh": f"echo {name * 40}\n" for name in "abc"} | {"../AGENTS.md": AGENTS})
    repo.git("mv", "tools/a.sh", "tools/z.sh")


def test_the_review_shows_each_commit_and_an_untick_is_final(repo):
    with_tools(repo)
    repo.commit()
    repo.git("rm", "-q", "tools/b.sh", "tools/c.sh")
    repo.commit()
    with Gitea() as forge:
        job = Scheduled(forge, repo)
        job.run()
        body = job.pull()["body"]
        assert all(commit in body for commit in repo.git("log", "-2", "--format=%h", "--abbrev=7").split())
        assert "`AGENTS.md:3` names `tools/c.sh`" in body
        assert job.run()["commit"] is None
        job.untick("builds the site")
        job.sync()
        job.merge("squash")
        job.run(NEXT_WEEK)
        assert job.open() == [] and job.base().read("../AGENTS.md") == AGENTS.replace("a.sh", "z.sh")


def test_as_a_hook_argument_fix_stops_the_commit_once(repo):
    entry = f"{sys.executable} -m memtend check"
    hook = f"{{id: memtend, name: m, entry: '{entry}', args: [--fix], language: system, pass_filenames: false}}"
    repo.write("../.pre-commit-config.yaml", f"repos: [{{repo: local, hooks: [{hook}]}}]\n")
    with_tools(repo)
    repo.sh(require("pre-commit"), "install")
    assert "mended" in repo.sh("git", "commit", "-m", "Rename", ok=(1,)).stderr
    repo.git("commit", "-am", "Rename")
    assert repo.git("show", "HEAD:AGENTS.md") == AGENTS.replace("a.sh", "z.sh").strip()
