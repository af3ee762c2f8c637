"""A real git repository, with memtend run in it as a user would."""

import contextlib
import io
import json
import os
import shutil
import subprocess
from pathlib import Path
from unittest import mock

import memtend
from memtend.cli.main import main
from tests.support.samples import capture

PROJECT_ROOT = Path(__file__).resolve().parents[2]
WEEK = Path(memtend.__file__).parent / "demo" / "week"
TODAY = "2026-06-07"
CONFIG = "---\ntype: config\nschema: 1\n---\n"
STEERING = ("core", "procedural", "project", "agents", "shared", "user")


class Repo:
    """File arguments are relative to `instance/`; reach the root with `../`."""

    def __init__(self, root):
        self.root = Path(root)
        self.instance = self.root / "instance"
        self.home = self.root.parent / "home"
        self.home.mkdir(exist_ok=True)
        (self.home / "gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.test\n[gc]\nauto = 0\n")
        foreign = ("GIT_", "GITHUB_", "PRE_COMMIT", "GEMINI_CLI_HOME")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
        self.env = inherited | {
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "GIT_CONFIG_GLOBAL": str(self.home / "gitconfig"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "MEMTEND_VECTORS": "0",
            "XDG_CONFIG_HOME": str(self.home / "config"),
            "XDG_STATE_HOME": str(self.home / "state"),
        }

    @classmethod
    def create(cls, root, copy=None, into="instance"):
        repo = cls(root)
        repo.root.mkdir()
        repo.git("init", "-q", "-b", "main")
        if copy:
            shutil.copytree(copy, repo.root / into, dirs_exist_ok=True)
            for sample in Path(copy).rglob("*.sample"):
                copied = repo.root / into / sample.relative_to(copy)
                copied.rename(copied.with_suffix(""))
        else:
            repo.write("config.md", CONFIG)
        repo.commit()
        return repo

    def sh(self, *command, stdin="", ok=(0,)):
        """Run any program, memtend included, as a process of its own."""
        done = subprocess.run(
            command, cwd=self.root, env=self.env, input=stdin, capture_output=True, encoding="utf-8", timeout=300
        )
        return _checked(done, ok)

    def run(self, *args, stdin="", ok=(0,)):
        """Run memtend in this process, which saves its start-up time."""
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.root),
            mock.patch.dict(os.environ, self.env, clear=True),
            mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                code = main([str(arg) for arg in args])
            except SystemExit as stop:
                code = stop.code
        return _checked(subprocess.CompletedProcess(args, code, out.getvalue(), err.getvalue()), ok)

    def git(self, *args):
        return self.sh("git", *args).stdout.strip()

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def consolidate(self, *args, today=TODAY):
        return self.json("consolidate", "--today", today, *args)

    def proposals(self):
        return self.json("review")["proposals"]

    def proposal(self, text):
        (found,) = [p for p in self.proposals() if text in p["diff"]]
        return found

    def apply(self, *operations, today=TODAY):
        return self.json("apply", "-", "--today", today, stdin=json.dumps({"operations": operations, "skipped": []}))

    def boot(self, *args):
        return self.run("boot", "--today", TODAY, *args).stdout

    def findings(self, *args):
        return json.loads(self.run("check", "--format", "json", *args, ok=(0, 1)).stdout)["findings"]

    def errors(self, *args):
        """The rule families that block."""
        return {f["rule"].split("/")[0] for f in self.findings(*args) if f["severity"] == "error"}

    def staged_errors(self):
        self.git("add", "-A")
        return self.errors("--staged")

    def write(self, name, content):
        path = Path(os.path.normpath(self.instance / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return Path(os.path.normpath(self.instance / name)).read_bytes().decode()

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def under(self, *folders):
        """The text of every file in these folders."""
        files = sorted(p for folder in folders for p in (self.instance / folder).rglob("*") if p.is_file())
        return "\n".join(p.read_bytes().decode(errors="replace") for p in files)

    def steering(self):
        return self.under(*(f"memory/{folder}" for folder in STEERING))

    def live(self, name):
        """A file without its superseded lines."""
        return "\n".join(line for line in self.read(name).splitlines() if "valid_until:" not in line)

    def line(self, name, text):
        (found,) = [line for line in self.read(name).splitlines() if text in line]
        return found

    def status(self, correction_id):
        record = self.read("state/corrections.md").split(f"id: {correction_id}", 1)[1]
        return record.split("status:", 1)[1].split()[0]

    def learn(self, day="2026-06-01", today=TODAY, **fields):
        """Commit one capture with these fields, and consolidate."""
        self.commit({f"log/runs/{day}-{len(self.under('log/runs'))}.md": capture(day, **fields)})
        return self.consolidate(today=today)

    def teach(self, *records, today=TODAY):
        """Commit these correction records, and consolidate."""
        path = self.instance / "state/corrections.md"
        self.commit({"state/corrections.md": (path.read_text("utf-8") if path.exists() else "") + "".join(records)})
        return self.consolidate(today=today)

    def configure(self, settings):
        self.commit({"config.md": f"{self.read('config.md')}\n```yaml\n{settings}\n```\n"})

    def changelog(self, day=TODAY):
        return self.read(f"log/maintenance/{day}.md")

    def commit(self, files=None):
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "--no-verify", "-m", "Change memory")


def _checked(done, ok):
    assert done.returncode in ok, f"{done.args} exited {done.returncode}\n{done.stdout}\n{done.stderr}"
    assert "Traceback" not in done.stderr
    return done
