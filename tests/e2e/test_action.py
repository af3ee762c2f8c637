"""act runs the workflows that `init` writes, and both forms of the action, against a real Gitea."""

import subprocess
import sys
import tomllib

from filelock import FileLock

from memtend.text.lines import digest
from tests.support.cache import cache_folder
from tests.support.namespace import loopback_only
from tests.support.repo import PROJECT_ROOT
from tests.support.tools import require


def wheelhouse():
    """What uv and the action install, since they cannot reach an index from the namespace."""
    project = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    pins = PROJECT_ROOT / "hooks/memtend/template/action/requirements.txt"
    wanted = [*pins.read_text("utf-8").splitlines(), *project["build-system"]["requires"], "pre-commit"]
    folder = cache_folder(f"wheels-{digest(sys.version, *wanted)}")
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--wheel-dir", folder, *wanted], check=True)
            (folder / "complete").touch()
    return folder


def tell(story, folder):
    require("act"), require("gitea")
    command = [*loopback_only(), sys.executable, "-m", "tests.e2e.action_story", story, folder, wheelhouse()]
    done = subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_readmes_steps_lead_to_a_pull_request_that_mends_a_stale_line(tmp_path):
    require("uv")
    tell("readme", tmp_path)


def test_the_workflows_open_a_pull_request_check_it_and_follow_an_untick(tmp_path):
    tell("source", tmp_path)
