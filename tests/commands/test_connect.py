import json
import tomllib

import pytest
import yaml

from memtend.adapters.agents import jsonc
from memtend.agents.agent import wirings
from tests.support.repo import Repo

CLAUDE = "../.claude/settings.json"
GEMINI_AT_HOME = "../../home/.gemini/settings.json"
HERMES = "../../home/.hermes/config.yaml"


def settings(repo, name):
    return jsonc.parse(repo.read(name).lstrip("\ufeff")).value


def start_hook(repo, name):
    return settings(repo, name)["hooks"]["SessionStart"][-1]["hooks"][0]


def test_claude_gets_both_hooks_the_server_and_a_question_before_approve(repo):
    repo.run("connect", "claude")
    written = settings(repo, CLAUDE)
    assert start_hook(repo, CLAUDE)["command"].endswith("memtend hook start claude")
    assert written["hooks"]["SessionEnd"][0]["hooks"][0]["command"].endswith("memtend hook end claude")
    assert {"Bash(memtend approve:*)", "Bash(memtend purge:*)"} <= set(written["permissions"]["ask"])
    assert settings(repo, "../.mcp.json")["mcpServers"]["memtend"]["args"][-3:] == ["mcp", "--agent", "claude"]


def test_each_agent_gets_its_own_shapes_and_units(repo):
    for agent in wirings():
        repo.run("connect", agent)
    assert start_hook(repo, "../.codex/hooks.json")["timeout"] == 30
    assert start_hook(repo, "../.gemini/settings.json")["timeout"] == 30_000
    assert "type" not in settings(repo, "../.gemini/settings.json")["mcpServers"]["memtend"]
    assert "mcp" in tomllib.loads(repo.read("../.codex/config.toml"))["mcp_servers"]["memtend"]["args"]
    assert '"prompt"' in repo.read("../.codex/rules/memtend.rules")
    assert settings(repo, "../.cursor/hooks.json")["version"] == 1
    (copilot,) = settings(repo, "../.github/hooks/memtend.json")["hooks"]["sessionStart"]
    assert copilot["command"].endswith("hook start copilot") and copilot["timeoutSec"] == 30
    assert "mcp" in settings(repo, "../.vscode/mcp.json")["servers"]["memtend"]["args"]
    assert "mcp" in settings(repo, "../opencode.json")["mcp"]["memtend"]["command"]
    assert yaml.safe_load(repo.read(HERMES))["mcp_servers"]["memtend"]["args"][-1] == str(repo.instance)


@pytest.mark.parametrize("agent", wirings())
def test_connecting_twice_changes_nothing_and_removing_leaves_no_trace(repo, agent):
    assert repo.json("connect", agent)["files"]
    assert repo.json("connect", agent)["files"] == []
    repo.run("connect", agent, "--remove")
    assert sorted(path.name for path in repo.root.iterdir()) == [".git", "instance"]
    assert "not connected" in repo.run("connect", agent, "--remove").stdout


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude", CLAUDE, '{"model":"opus","hooks":{"SessionStart":[{"hooks":[{"command":"date"}]}]}}'),
        ("claude", CLAUDE, '\ufeff{\r\n\t"hooks": {},\r\n\t"permissions": {"ask": []}\r\n}\r\n'),
        ("claude", CLAUDE, "{}\n"),
        ("cursor", "../.cursor/hooks.json", '{\n  "version": 1\n}\n'),
        ("gemini", "../.gemini/settings.json", '{\n    // mine\n    "theme": "a//b" // dark\n}\n'),
        ("kilo", "../.kilo/kilo.jsonc", '{\n  "mcp": {\n    "docs": {"type": "remote"}, /* ours */\n  },\n}'),
        ("codex", "../.codex/config.toml", 'model = "x"  # mine\n\n[mcp_servers.docs]\ncommand = "d"\n'),
        ("codex", "../.codex/config.toml", "[mcp_servers.docs]\r\ncommand = 'd'\r\n\r\n[features]\r\nhooks = true"),
        ("hermes", HERMES, "# mine\nmcp_servers:\n    docs:\n        command: d\nmodel: x\n"),
        ("hermes", HERMES, "mcp_servers: {}\nmodel: x"),
        ("hermes", HERMES, "mcp_servers:\nmodel: x\n"),
        ("hermes", HERMES, "model: x"),
    ],
)
def test_removing_gives_back_the_very_bytes(repo, agent, name, text):
    repo.write(name, text)
    repo.run("connect", agent)
    assert "memtend" in repo.read(name)
    repo.run("connect", agent, "--remove")
    assert repo.read(name) == text


def test_what_the_person_added_since_survives_removal(repo):
    repo.run("connect", "claude")
    written = settings(repo, CLAUDE)
    written["hooks"]["SessionStart"][0]["hooks"].append({"command": "date"})
    repo.write(CLAUDE, json.dumps(written | {"model": "opus"}))
    repo.run("connect", "claude", "--remove")
    assert settings(repo, CLAUDE) == {"hooks": {"SessionStart": [{"hooks": [{"command": "date"}]}]}, "model": "opus"}


def test_reconnecting_keeps_the_environment_that_the_person_gave_the_server(repo):
    repo.write("../.mcp.json", '{"mcpServers": {"memtend": {"command": "old", "env": {"TZ": "UTC"}}}}')
    repo.run("connect", "claude")
    server = settings(repo, "../.mcp.json")["mcpServers"]["memtend"]
    assert server["env"] == {"TZ": "UTC"} and server["command"] != "old"


@pytest.mark.parametrize("text", ['{\n"mcpServers": {\n', "[]", '{"mcpServers": []}', b"\xff\xfe{\x00"])
def test_one_unreadable_file_leaves_every_file_untouched(repo, text):
    repo.write("../.mcp.json", text)
    before = (repo.root / ".mcp.json").read_bytes()
    refusal = repo.run("connect", "claude", ok=(2,)).stderr
    assert ".mcp.json" in refusal and "Nothing was changed" in refusal
    assert (repo.root / ".mcp.json").read_bytes() == before and not (repo.root / ".claude").exists()


def test_a_dry_run_writes_nothing(repo):
    assert "Would connect" in repo.run("connect", "codex", "--dry-run").stdout
    assert not (repo.root / ".codex").exists()


def test_with_several_instances_the_hooks_name_theirs(repo):
    repo.commit({"../web/config.md": repo.read("config.md")})
    repo.run("connect", "claude", "--instance", "web")
    assert start_hook(repo, CLAUDE)["command"].endswith("--instance web")


def test_claudes_settings_for_subfolders_stay_out_of_git(repo):
    repo.run("connect", "claude")
    assert settings(repo, "../.claude/settings.local.json") == settings(repo, CLAUDE)
    assert "settings.local.json" not in repo.git("status", "--porcelain", "--untracked-files=all")


def test_geminis_hooks_at_home_serve_subfolders_of_connected_repositories_and_go_with_the_last(repo, tmp_path):
    def boots(where, folder):
        sent = json.dumps({"cwd": str(where.root / folder)})
        return json.loads(where.run("hook", "start", "gemini", "--subfolder", stdin=sent).stdout) != {}

    other, mine = Repo.create(tmp_path / "other"), '{"theme": "dark"}\n'
    repo.write(GEMINI_AT_HOME, mine)
    repo.run("connect", "gemini")
    assert start_hook(repo, GEMINI_AT_HOME)["command"].endswith("hook start gemini --subfolder")
    assert boots(repo, "instance") and not boots(repo, ".") and not boots(other, "instance")
    other.run("connect", "gemini")
    repo.run("connect", "gemini", "--remove")
    assert boots(other, "instance") and not boots(repo, "instance") and "memtend" in repo.read(GEMINI_AT_HOME)
    other.run("connect", "gemini", "--remove")
    assert repo.read(GEMINI_AT_HOME) == mine


@pytest.mark.parametrize("flags", [(), ("--remove",)])
def test_the_rule_that_gemini_ignored_is_taken_out(repo, flags):
    rules = ["write_file", "run_shell_command(memtend approve)"]
    repo.write("../.gemini/settings.json", json.dumps({"tools": {"confirmationRequired": rules}}))
    repo.run("connect", "gemini", *flags)
    assert settings(repo, "../.gemini/settings.json")["tools"] == {"confirmationRequired": ["write_file"]}


@pytest.mark.parametrize("agent", ["hermes", "copilot"])
def test_connect_says_when_an_agent_is_not_guarded(repo, agent):
    assert "Nothing holds it back from `approve`" in repo.run("connect", agent).stdout


def test_opencodes_guard_stands_beside_a_persons_own_rule_for_the_shell(repo):
    repo.write("../opencode.json", '{"permission": {"bash": "ask"}}')
    repo.run("connect", "opencode")
    permission = settings(repo, "../opencode.json")["permission"]
    assert permission["bash"] == "ask" and permission["bash*"]["*memtend approve *"] == "deny"


def test_one_permission_for_all_of_opencode_is_kept_and_connect_says_so(repo):
    repo.write("../opencode.json", '{"permission": "ask"}')
    assert "no guard on approve" in repo.run("connect", "opencode").stdout
    assert settings(repo, "../opencode.json")["permission"] == "ask"


def test_the_schema_that_opencode_adds_does_not_keep_our_file(repo):
    repo.run("connect", "opencode")
    written = settings(repo, "../opencode.json")
    repo.write("../opencode.json", json.dumps({"$schema": "config.json", **written}, indent=2))
    repo.run("connect", "opencode", "--remove")
    assert not (repo.root / "opencode.json").exists()


def test_the_offer_to_read_transcripts_gives_its_cost_and_settings_that_work(repo):
    offer = repo.run("connect", "codex").stdout
    assert "200,000 tokens a day" in offer
    repo.configure(offer.splitlines()[-1].strip())
    assert "Trusted agent:codex" in repo.run("trust", "codex", "--yes").stdout
