"""A run acts on the lines that the code has moved past."""

import pytest

from tests.support.repo import TODAY, Repo

NOTES = "memory/project/notes.md"
FACT = "- Recipes need `tools/glaze.sh` (confirmed, 2026-06-01, source: Ada)"


def with_tools(repo, files):
    tools = {f"../tools/{name}": f"echo this is {name}\n" * 5 for name in ("glaze.sh", "cone.py", "fire.sh")}
    repo.commit(tools | files)


def moved(repo, old="glaze.sh", new="recipes.sh"):
    repo.git("mv", f"tools/{old}", f"tools/{new}")
    repo.commit()
    return repo.git("rev-parse", "--short=7", "HEAD")


def deleted(repo, name="cone.py"):
    repo.git("rm", "-q", f"tools/{name}")
    repo.commit()
    return repo.git("rev-parse", "--short=7", "HEAD")


def approve_all(repo):
    repo.run("approve", *(proposal["id"] for proposal in repo.proposals()), "--yes", "--today", TODAY)


def is_settled(repo):
    return repo.consolidate()["commit"] is None


def test_one_rename_is_one_proposal_for_every_file_and_shows_its_commit(repo):
    agents = "* Run `tools/glaze.sh`\r\n* Keep it short\r\n## Releases\r\n* Run `tools/glaze.sh`"
    with_tools(repo, {"../AGENTS.md": agents, "../CLAUDE.md": "See tools/glaze.sh.\n", "memory/core/voice.md": FACT})
    commit = moved(repo)
    repo.consolidate()
    (proposal,) = repo.proposals()
    assert commit in proposal["evidence"][0] and is_settled(repo)
    assert repo.read("memory/core/voice.md") == FACT
    approve_all(repo)
    assert repo.read("../AGENTS.md") == agents.replace("glaze", "recipes")
    assert "recipes.sh" in repo.live("memory/core/voice.md") and repo.findings() == [] and is_settled(repo)


def test_a_fact_follows_a_rename_unasked_and_keeps_its_past(repo):
    with_tools(repo, {NOTES: f"{FACT}\n"})
    commit = moved(repo)
    assert [(step["op"], step["tier"]) for step in repo.consolidate()["operations"]] == [("supersede", 1)]
    new = FACT.replace("glaze", "recipes").replace("2026-06-01", TODAY)
    assert repo.read(NOTES) == f"{FACT}; valid_until: {TODAY}\n{new}\n"
    assert commit in repo.changelog() and is_settled(repo)
    repo.run("undo", "--yes", "--today", TODAY)
    assert is_settled(repo) and repo.read(NOTES) == f"{FACT}\n"


def test_a_capture_that_waited_through_a_rename_is_mended_in_the_run_that_takes_it(repo):
    repo.run("remember", "Glaze recipes are validated by tools/glaze.sh", "--today", "2026-06-01")
    with_tools(repo, {})
    moved(repo)
    repo.consolidate()
    assert "tools/recipes.sh" in repo.boot() and "glaze.sh" not in repo.boot() and is_settled(repo)


def test_two_causes_on_one_line_are_both_mended(repo):
    agents = "- Run `tools/glaze.sh`\n- Run `tools/glaze.sh`, then `tools/fire.sh`\n- Run `tools/fire.sh`\n"
    with_tools(repo, {"../AGENTS.md": agents})
    moved(repo), moved(repo, "fire.sh", "burn.sh")
    repo.consolidate()
    assert len(repo.proposals()) == 2
    approve_all(repo)
    assert repo.read("../AGENTS.md") == agents.replace("glaze", "recipes").replace("fire", "burn")


def test_a_rejected_version_does_not_take_a_rename_with_it(repo):
    manifest = '{"dependencies": {"react": "^17.0.2"}}\n'
    with_tools(repo, {"../AGENTS.md": "- Build React 17 with `tools/glaze.sh`\n", "../package.json": manifest})
    moved(repo)
    repo.commit({"../package.json": manifest.replace("17", "19")})
    repo.consolidate()
    repo.run("reject", repo.proposal("React 19")["id"], "--today", TODAY)
    repo.consolidate()
    approve_all(repo)
    assert repo.read("../AGENTS.md") == "- Build React 17 with `tools/recipes.sh`\n" and is_settled(repo)


def test_a_version_that_its_line_explains_is_left_to_a_person(repo):
    manifest = '{"dependencies": {"react": "^17.0.2"}}\n'
    repo.commit({"../AGENTS.md": "- The UI is on React 17 (the 2020 release)\n", "../package.json": manifest})
    repo.commit({"../package.json": manifest.replace("17", "19")})
    assert [line["name"] for line in repo.consolidate()["to_rewrite"]] == ["17"] and repo.proposals() == []


def test_a_script_renamed_and_changed_at_once_is_mended_only_by_approval(repo):
    manifest = '{"scripts": {"check": "biome check && tsc --noEmit"}}\n'
    repo.commit({"../AGENTS.md": "- `yarn check` - lints\n", "../package.json": manifest})
    repo.commit({"../package.json": manifest.replace('"check": "biome check', '"verify": "biome check --quiet')})
    repo.run("check", "--fix")
    repo.consolidate()
    assert repo.proposal("+- `yarn verify` - lints")


def test_a_folder_that_was_emptied_into_another_does_not_take_its_name(repo):
    notes = {"../todo/a.md": "Mix the slip\n", "../done/b.md": "Fire the kiln\n"}
    repo.commit(notes | {"../AGENTS.md": "- Work goes from `todo/` to review, and is then closed\n"})
    repo.git("mv", "todo/a.md", "done/a.md")
    repo.commit()
    assert repo.consolidate()["to_rewrite"] and repo.proposals() == []


def test_a_rejected_mend_stays_rejected_when_its_line_is_reworded(repo):
    with_tools(repo, {"../AGENTS.md": "- Run `tools/glaze.sh`\n"})
    moved(repo)
    repo.consolidate()
    repo.run("reject", repo.proposal("recipes.sh")["id"], "--today", TODAY)
    repo.commit({"../AGENTS.md": "# Kiln\n\n- First run `tools/glaze.sh`\n"})
    assert is_settled(repo)


@pytest.mark.parametrize(("name", "expected"), [("check.sh", 1), ("glaze.sh", 0)])
def test_a_waiting_mend_gives_way_when_the_file_moves_again(repo, name, expected):
    with_tools(repo, {"../AGENTS.md": "- Run `tools/glaze.sh`\n"})
    moved(repo)
    repo.consolidate()
    moved(repo, "recipes.sh", name)
    repo.consolidate()
    assert [f"+- Run `tools/{name}`" in proposal["diff"] for proposal in repo.proposals()] == [True] * expected
    assert is_settled(repo)


@pytest.mark.parametrize(
    ("before", "line", "after"),
    [
        ("- Builds use make\n", "- `tools/cone.py` converts cone numbers\n", ""),
        ("", "* **`tools/cone.py`**: cones, ramps and holds\n", "* Builds use make\n"),
        ("| File | Job |\n|---|---|\n", "| `tools/cone.py` | Converts cones |\n", "| other | Rest |\n"),
        ("- Sign tags\n", "- The kiln pages all call `tools/cone.py`\n", ""),
        ("Builds use make.\n\n", "Cone tables are in `tools/cone.py`.\n\n", "Sign tags.\n"),
    ],
)
def test_a_line_only_about_something_gone_is_retired(repo, before, line, after):
    with_tools(repo, {"../AGENTS.md": before + line + after})
    deleted(repo)
    repo.consolidate()
    approve_all(repo)
    assert repo.read("../AGENTS.md") == before + after and "tools/cone.py" in repo.under("memory/archive")


@pytest.mark.parametrize(
    "text",
    [
        "- Always check a firing with `tools/cone.py`\n",
        "- `tools/cone.py` converts cones. Firings take two people\n",
        "- `tools/cone.py` converts cones, and firings take two people\n",
        "- Log each firing with `tools/cone.py`\n",
        "- `tools/cone.py` feeds `tools/fire.sh`\n",
        "- `tools/cone.py`\n  - Cones go up to 10\n",
        "1. Run `tools/cone.py`\n2. Fire\n",
        "## `tools/cone.py`\n\nCones go up to 10.\n",
    ],
)
def test_a_line_that_says_more_is_listed_once_and_kept(repo, text):
    with_tools(repo, {"../AGENTS.md": text})
    commit = deleted(repo)
    told = repo.run("consolidate", "--today", TODAY).stdout
    assert all("AGENTS.md:1" in page and commit in page for page in (told, repo.changelog()))
    repo.commit({"../AGENTS.md": f"# Kiln\n\n{text}"})
    assert repo.proposals() == [] and is_settled(repo)


@pytest.fixture
def shallow(repo, tmp_path):
    with_tools(repo, {"../AGENTS.md": "- Run `tools/glaze.sh`\n"})
    moved(repo)
    repo.commit({"../app.py": "pass\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--depth", "1", repo.root.as_uri(), str(tmp_path / "shallow"))
    return Repo(tmp_path / "shallow")


def test_a_shallow_clone_gets_its_history(shallow):
    assert shallow.run("consolidate", "--today", TODAY).stderr == ""
    assert shallow.proposal("tools/recipes.sh")


def test_with_no_history_to_be_had_the_run_says_so_and_does_the_rest(shallow, tmp_path):
    shallow.git("remote", "set-url", "origin", str(tmp_path / "nowhere"))
    shallow.run("remember", "The kiln is electric", "--today", TODAY)
    assert "history" in shallow.run("consolidate", "--today", TODAY).stderr
    assert "electric" in shallow.boot()


def test_fix_mends_what_is_certain_and_draws_nothing_new(repo):
    agents = "\ufeff- Run `tools/glaze.sh`\r\n- `tools/cone.py` converts cones"
    with_tools(repo, {"../AGENTS.md": agents, NOTES: f"{FACT}\n", "memory/core/voice.md": f"{FACT}\n"})
    deleted(repo)
    repo.git("mv", "tools/glaze.sh", "tools/recipes.sh")
    assert "policy/core-unapproved" in repo.run("check", "--staged", "--fix", ok=(1,)).stderr
    assert repo.read("../AGENTS.md") == agents.replace("glaze", "recipes")
    assert repo.live(NOTES).count("recipes.sh") == 1 and repo.read("memory/core/voice.md") == f"{FACT}\n"
    repo.git("add", "-A")
    assert {finding["rule"] for finding in repo.findings("--staged")} == {"stale/deleted", "stale/renamed"}
    repo.run("check", "--staged", "--fix")


def test_fix_leaves_an_excluded_file_alone(repo):
    repo.configure("tend: {exclude: [AGENTS.md]}")
    with_tools(repo, {"../AGENTS.md": "- Run `tools/glaze.sh`\n"})
    moved(repo)
    repo.run("check", "--fix")
    assert repo.git("status", "--porcelain") == ""


def test_following_each_remedy_draws_nothing_new(repo):
    with_tools(repo, {NOTES: f"{FACT}\n", "memory/core/voice.md": f"{FACT}\n"})
    deleted(repo, "glaze.sh")
    core, notes = (finding["remedy"] for finding in repo.findings())
    assert "approve --staged" in core and "valid_until" in notes
    repo.write(NOTES, f"{FACT}; valid_until: {TODAY}\n- Recipes need no script (confirmed, {TODAY}, source: Ada)\n")
    repo.write("memory/core/voice.md", FACT.replace("`tools/glaze.sh`", "no script") + "\n")
    repo.git("add", "-A")
    repo.run("approve", "--staged", "--yes", "--today", TODAY)
    assert repo.findings("--staged") == [] and repo.findings() == []


def test_a_new_version_is_proposed_for_a_fact_that_ends_with_the_old_one(repo):
    fact = "- The UI is on React 17 (confirmed, 2026-06-01, source: Ada)\n"
    repo.commit({"../package.json": '{"dependencies": {"react": "17"}}', NOTES: fact})
    repo.commit({"../package.json": '{"dependencies": {"react": "19"}}'})
    repo.consolidate()
    assert repo.read(NOTES) == fact
    approve_all(repo)
    assert "React 19" in repo.live(NOTES) and "React 17" not in repo.live(NOTES) and is_settled(repo)
