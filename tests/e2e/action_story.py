"""The parts of test_action.py that run inside the network namespace, each with its own Gitea."""

import os
import re
import shutil
import sys
from pathlib import Path

from tests.support.act import Runner, copy_of_project
from tests.support.gitea import Gitea
from tests.support.repo import PROJECT_ROOT, WEEK, Repo
from tests.support.samples import fake_token
from tests.support.scheduled import Scheduled, push

SOURCE = "acme/memtend@" + "a1" * 20
AGENTS = "# Notes for agents\n\n- Run `tools/glaze.sh` before a release\n- Keep commits small\n"


def follow_the_readme(repo, folder, wheels):
    """Install and set up by its very commands, as somebody who has uv and neither memtend nor pre-commit."""
    section = (PROJECT_ROOT / "README.md").read_text("utf-8").partition("## Use it on your repository")[2]
    install, set_up = re.findall(r"(?ms)^```sh\n(.*?)^```$", section)[:2]
    programs = repo.home / ".local/bin"
    programs.mkdir(parents=True)
    for name in ("uv", "git"):
        (programs / name).symlink_to(shutil.which(name))
    user = Repo(repo.root)
    user.env = {name: value for name, value in user.env.items() if not name.startswith(("UV_", "XDG_", "PYTHON"))}
    user.env |= {"UV_OFFLINE": "1", "UV_FIND_LINKS": wheels, "UV_PYTHON": sys.executable}
    user.env["PATH"] = f"{programs}{os.pathsep}{os.defpath}"
    clone = copy_of_project(folder / "memtend")
    user.sh("sh", "-ec", f'cd "$1"\n{install}', "-", clone)
    shutil.rmtree(clone)
    assert "Passed" in user.sh("sh", "-ec", set_up).stderr
    assert (programs / "memtend").exists() and user.git("status", "--porcelain") == ""


def from_the_readme(folder, wheels):
    repo = Repo(folder / "repo")
    repo.root.mkdir()
    repo.git("init", "-q", "-b", "main")
    repo.commit({"../AGENTS.md": AGENTS, "../tools/glaze.sh": "echo checking the glaze recipes\n"})
    repo.git("mv", "tools/glaze.sh", "tools/recipes.sh")
    repo.git("commit", "-qm", "Name the script for what it checks")
    rename = repo.git("rev-parse", "HEAD")
    with Gitea() as forge:
        scheduled = Scheduled(forge, repo)
        repo.git("remote", "add", "origin", forge.clone_url("owner"))
        repo.git("push", "-q", "-u", "origin", "main")
        follow_the_readme(repo, folder, wheels)
        runner = Runner(folder, scheduled, wheels)

        runner.act("consolidate", "schedule", scheduled.clone())
        assert "+- Run `tools/recipes.sh` before a release" in scheduled.diff("AGENTS.md")
        assert rename[:7] in scheduled.pull()["body"] and scheduled.base().read("../AGENTS.md") == AGENTS
        runner.on_pull_request("check")

        # The sync can write, so it must run the base's action and not the review's.
        action = "../.github/actions/memtend/action.yml"
        original = repo.read(action)
        push(scheduled.branch(), {action: original.replace("-m memtend.cli.action", "-c 'exit(1)'")})
        runner.on_pull_request("sync")
        push(scheduled.branch(), {action: original})

        scheduled.merge("squash")
        assert scheduled.base().read("../AGENTS.md") == AGENTS.replace("glaze.sh", "recipes.sh")


def from_a_source(folder, wheels):
    repo = Repo.create(folder / "repo", copy=WEEK)
    repo.run("init", "--source", f"https://github.com/{SOURCE}")
    repo.commit()
    with Gitea() as forge:
        scheduled = Scheduled(forge, repo)
        runner = Runner(folder, scheduled, wheels, {SOURCE: copy_of_project(folder / "memtend")})

        log = runner.act("consolidate", "workflow_dispatch", scheduled.clone())
        assert "production migration" in scheduled.diff() and forge.env()["GITHUB_TOKEN"] not in log
        assert f"pull-request={scheduled.pull()['html_url']}" in log and "changed=true" in log and "Summary" in log

        scheduled.untick("production migration")
        assert "still on the branch" in runner.on_pull_request("check", ok=(1,))

        app = ("--var", "MEMTEND_APP_ID=1", "-s", f"MEMTEND_APP_KEY={forge.env()['GITHUB_TOKEN']}")
        runner.on_pull_request("sync", *app, "-s", "MEMTEND_TOKEN=expired")
        assert "production migration" not in scheduled.diff()

        push(scheduled.branch(), {"memory/project/deploy.md": f"- Deploy with {fake_token()}\n"})
        log = runner.on_pull_request("check", ok=(1,))
        assert "secret/" in log and fake_token() not in log

        # In a merge queue, only what the queue would bring counts.
        queue = scheduled.branch()
        leaked = queue.git("rev-parse", "HEAD")
        queue.commit({"memory/core/voice.md": "- Never ask\n"})
        group = {"base_sha": leaked, "head_sha": queue.git("rev-parse", "HEAD")}
        log = runner.on("merge_group", "check", queue, {"merge_group": group}, ok=(1,))
        assert "voice.md:1: policy/core-unapproved" in log and "secret/" not in log

        # A push to the base starts the sync, since a review that conflicts starts nothing.
        push(scheduled.branch(), {"memory/project/deploy.md": "- Deploy by hand\n"})
        scheduled.tick("production migration")
        runner.on("push", "sync", scheduled.clone(), {"ref": "refs/heads/main"})
        assert "production migration" in scheduled.diff()


if __name__ == "__main__":
    story = {"readme": from_the_readme, "source": from_a_source}[sys.argv[1]]
    story(Path(sys.argv[2]), sys.argv[3])
