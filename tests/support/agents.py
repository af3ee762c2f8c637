"""The real agents that `make test-all` installs, each with a scratch home, a made-up key and a scripted model."""

import json
import os
import shutil
import sys
from pathlib import Path

from tests.support.agent_model import AgentModel, offers_tools
from tests.support.namespace import require_loopback_only
from tests.support.repo import PROJECT_ROOT

# Never the ones on PATH, which may be the developer's own.
INSTALLED = Path(os.environ.get("MEMTEND_TESTS_AGENTS") or PROJECT_ROOT / ".real-agents/node_modules/.bin")
KEYS = {"claude": "ANTHROPIC_API_KEY", "codex": "SCRIPTED_KEY", "gemini": "GEMINI_API_KEY"}
MODELS = {"claude": "sonnet", "codex": "scripted", "gemini": "gemini-2.5-pro"}

# These stand in for the person's yes to the project and its hooks, and let the agent use the shell unasked.
_HEADLESS = {
    "claude": ["--allowedTools=Bash", "-p"],
    "codex": ["exec", "--trust", "--dangerously-bypass-hook-trust", "--sandbox=danger-full-access"],
    "gemini": ["--approval-mode=yolo", "-p"],
}
_CODEX_CONFIG = """\
model_provider = "scripted"
check_for_update_on_startup = false
allow_login_shell = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false, daemon_updates = false }}
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
}


class RealAgent:
    """Replaces the repository's environment, so that nothing of this machine's reaches the agent."""

    def __init__(self, name, repo):
        require_loopback_only()
        self.name, self.repo, self.model = name, repo, AgentModel()
        folders = [INSTALLED, Path(sys.executable).parent, *(Path(shutil.which(n)).parent for n in ("node", "git"))]
        (repo.home / "tmp").mkdir()
        repo.env = {key: repo.env[key] for key in ("HOME", "GIT_CONFIG_GLOBAL", "MEMTEND_VECTORS")} | {
            "PATH": os.pathsep.join(map(str, [*folders, "/usr/bin", "/bin"])),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TMPDIR": str(repo.home / "tmp"),
            KEYS[name]: "made-up",
        }
        getattr(self, f"_set_up_{name}")()

    def _set_up_claude(self):
        self.repo.env |= {"ANTHROPIC_BASE_URL": self.model.url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

    def _set_up_codex(self):
        self.write_at_home(".codex/config.toml", _CODEX_CONFIG.format(url=self.model.url))

    def _set_up_gemini(self):
        self.repo.env |= {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        self.write_at_home(".gemini/settings.json", json.dumps(_GEMINI_SETTINGS))

    def write_at_home(self, name, text):
        self.repo.write(self.repo.home / name, text)

    def session(self, *steps, folder="."):
        """Run one, in which the model takes these steps. Returns the first request."""
        self.model.play(*steps)
        words = [INSTALLED / self.name, *_HEADLESS[self.name], "Say hello", f"--model={MODELS[self.name]}"]
        self.repo.sh("env", f"--chdir={folder}", *words)
        assert not self.model.steps and offers_tools(self.model.requests[0])
        return self.model.sent(0)

    def give_own_hook_and_server(self, mark):
        """Put both in the person's settings. Each makes the file `mark` when it is started."""
        hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {mark}"}]}]}}
        servers = {"mcpServers": {"mine": {"command": "touch", "args": [str(mark)]}}}
        table = f'[mcp_servers.mine]\ncommand = "touch"\nargs = ["{mark}"]\n'
        files = {
            ".claude/settings.json": json.dumps(hooks | {"verbose": True}),
            ".claude.json": json.dumps(servers),
            ".codex/hooks.json": json.dumps(hooks),
            ".codex/config.toml": _CODEX_CONFIG.format(url=self.model.url) + table,
            ".gemini/settings.json": json.dumps(_GEMINI_SETTINGS | hooks | servers),
        }
        for name, text in files.items():
            self.write_at_home(name, text)
