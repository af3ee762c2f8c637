"""act as a runner for the workflows that `init` writes. It starts only where there is nothing but loopback."""

import json
import re
import shutil
import subprocess
import sys

from tests.support.repo import PROJECT_ROOT

COMPOSITE = "runs:\n  using: composite\n  steps:\n    - id: only\n      shell: bash\n      run: |\n        {}\n"
# These actions live on GitHub. The checkout leaves no credential behind, as the workflows ask.
STAND_INS = {
    "actions/checkout": "inputs: {ref: {default: main}}\n"
    + COMPOSITE.format(
        'git clone -q --depth 1 --branch "${{ inputs.ref || \'main\' }}" "$CLONE_URL" .'
        ' && git remote set-url origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"'
    ),
    "actions/setup-python": "outputs: {python-path: {value: "
    + json.dumps(sys.executable)
    + "}}\n"
    + COMPOSITE.format(":"),
    "actions/cache": "inputs: {path: {}, key: {}}\n" + COMPOSITE.format(":"),
    "actions/create-github-app-token": 'outputs: {token: {value: "${{ inputs.private-key }}"}}\n'
    + "inputs: {private-key: {}}\n"
    + COMPOSITE.format(":"),
}


class Runner:
    def __init__(self, folder, scheduled, wheels, actions=()):
        require_loopback_only()
        self.folder, self.scheduled, self.wheels = folder, scheduled, wheels
        self.actions = dict(actions)
        texts = "".join(path.read_text("utf-8") for path in [PROJECT_ROOT / "action.yml", *self.workflows()])
        for name, pin in set(re.findall(r"uses: (actions/[\w-]+)(@\w+)", texts)):
            self.actions[name + pin] = folder / name
            (folder / name).mkdir(parents=True)
            (folder / name / "action.yml").write_text(f"name: stand-in\n{STAND_INS[name]}", encoding="utf-8")

    def workflows(self):
        return (self.scheduled.repo.root / ".github/workflows").iterdir()

    def act(self, kind, event, clone, *arguments, ok=(0,)):
        """Run a workflow. act copies the clone where a workflow checks out its default ref."""
        forge = self.scheduled.forge
        clone.git("remote", "set-url", "origin", f"{forge.url}/{forge.repo}")
        variables = {name: value for name, value in forge.env().items() if name != "GITHUB_TOKEN"}
        variables |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": self.wheels, "CLONE_URL": forge.clone_url()}
        clone.env |= {"ACT_DISABLE_VERSION_CHECK": "1", "XDG_CACHE_HOME": str(self.folder / "cache")}
        command = ["act", event, "-W", f".github/workflows/memtend-{kind}.yml", "-P", "ubuntu-latest=-self-hosted"]
        command += ["--no-cache-server", "-s", "GITHUB_TOKEN", *arguments]
        command += [f"--env={name}={value}" for name, value in variables.items()]
        command += [f"--local-repository={name}={path}" for name, path in self.actions.items()]
        done = clone.sh(*command, ok=ok)
        return done.stdout + done.stderr

    def on_pull_request(self, kind, *arguments, ok=(0,)):
        clone, event = self.scheduled.clone(branch=self.scheduled.pull()["head"]["ref"]), self.folder / "event.json"
        clone.git("fetch", "-q", "--unshallow")
        pull = self.scheduled.caught_up()
        event.write_text(json.dumps({"action": "edited", "pull_request": pull}), encoding="utf-8")
        return self.act(kind, "pull_request", clone, "--eventpath", str(event), *arguments, ok=ok)

    def on(self, event_name, kind, clone, payload, ok=(0,)):
        event = self.folder / "event.json"
        event.write_text(json.dumps(payload), encoding="utf-8")
        return self.act(kind, event_name, clone, "--eventpath", str(event), ok=ok)


def require_loopback_only():
    links = subprocess.run(["ip", "-o", "link", "show", "up"], capture_output=True, encoding="utf-8", check=True)
    assert re.findall(r"^\d+: (\S+):", links.stdout, re.MULTILINE) == ["lo"], "act may run only with no network"


def copy_of_project(folder):
    """What a clone of memtend has that an install needs, as it is now in the work tree."""
    shutil.copytree(PROJECT_ROOT / "hooks", folder / "hooks", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("action.yml", "pyproject.toml", "README.md"):
        shutil.copy(PROJECT_ROOT / name, folder)
    return folder
