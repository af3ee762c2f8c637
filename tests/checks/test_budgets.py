import pytest

from memtend.checks.sizes import body_chars
from memtend.memory.document import Document
from memtend.text.token_estimate import estimate_tokens
from tests.support.repo import CONFIG

NOTES = "memory/project/notes.md"


def note(chars, budget=100):
    return f"---\nbudget_chars: {budget}\n---\n{'a' * (chars - 1)}\n"


def lines(count, width=10):
    return f"{'a' * (width - 1)}\n" * count


def over(repo):
    return [(f["path"], f["line"]) for f in repo.findings("--only", "budget") if f["severity"] == "error"]


@pytest.mark.parametrize(
    ("chars", "expected"), [(80, []), (100, ["warning budget/near-limit"]), (101, ["error budget/file"])]
)
def test_a_file_may_fill_its_budget_and_no_more(repo, staged, chars, expected):
    repo.write(NOTES, note(chars))
    assert staged(repo) == expected


def test_a_file_over_its_budget_may_shrink_or_move_but_not_grow(repo, staged):
    repo.commit({NOTES: note(150)})
    repo.write(NOTES, note(151))
    assert staged(repo) == ["error budget/file"]
    repo.write(NOTES, note(149))
    assert staged(repo) == ["warning budget/file"]
    repo.git("mv", f"instance/{NOTES}", "instance/memory/project/moved.md")
    assert staged(repo) == ["warning budget/file"]


@pytest.mark.parametrize(
    ("text", "chars"),
    [
        ("---\ntype: x\n---\nabc\n", 4),
        ("\ufeffab\r\ncd", 5),
        ("e\u0301\n", 2),
        ("ab<!-- one\ntwo -->cd\n", 5),
        ("`<!-- x -->`\n```\n<!-- x -->\n```\n", 32),
    ],
)
def test_only_the_body_outside_comments_counts(text, chars):
    assert body_chars(Document("a.md", text.encode())) == chars


def test_other_scripts_are_not_undercounted():
    assert estimate_tokens("abcd" * 10) < 11 < 20 <= estimate_tokens("记忆" * 10)


def test_configured_budgets_cover_the_instance_and_the_agents_files(repo):
    repo.write("config.md", CONFIG + '```yaml\nbudgets:\n  files: {"memory/**/*.md": 50, AGENTS.md: 30}\n```\n')
    repo.write(NOTES, lines(6))
    repo.write("../AGENTS.md", lines(6))
    assert over(repo) == [("AGENTS.md", 4), (f"instance/{NOTES}", 6)]


def test_core_has_a_default_budget_and_one_for_all_of_it(repo, staged):
    repo.commit({f"memory/core/{name}.md": lines(100) for name in "abcdef"})
    repo.append("memory/core/a.md", lines(1))
    assert staged(repo, "--only", "budget") == ["error budget/boot-tokens"]
    repo.append("memory/core/a.md", lines(20))
    assert "error budget/file" in staged(repo, "--only", "budget")


def test_growth_that_a_person_approved_only_warns(repo, staged):
    repo.commit({"memory/core/voice.md": note(100)})
    repo.append("memory/core/voice.md", "- Sign with the team's name.\n")
    repo.git("add", "-A")
    repo.run("approve", "--staged", "--yes")
    assert staged(repo) == ["warning budget/file"]
    repo.commit()
    assert repo.errors() == set()


@pytest.mark.parametrize(
    ("name", "fitting", "width"),
    [
        (".claude/agent-memory/helper/MEMORY.md", 200, 10),
        (".claude/agent-memory/helper/MEMORY.md", 25, 1000),
        ("memories/MEMORY.md", 22, 100),
        ("memories/USER.md", 55, 25),
        ("AGENTS.md", 32, 1024),
    ],
)
def test_a_load_limit_names_the_first_line_that_is_cut(repo, name, fitting, width):
    repo.write(f"../{name}", lines(fitting, width))
    assert over(repo) == []
    repo.write(f"../{name}", lines(fitting + 5, width))
    assert over(repo) == [(name, fitting + 1)]


def test_openclaw_cuts_the_middle_of_a_long_file(repo):
    repo.write("../SOUL.md", lines(200, 100))
    assert over(repo) == []
    repo.write("../SOUL.md", lines(230, 100))
    (finding,) = repo.findings()
    assert finding["line"] == 151 and "from this line to line 180" in finding["message"]


def test_a_growing_file_is_blamed_for_pushing_memory_out_of_an_openclaw_workspace(repo):
    repo.commit({f"../bot/{name}.md": lines(150, 100) for name in ("AGENTS", "SOUL", "TOOLS", "MEMORY")})
    assert over(repo) == []
    repo.write("../bot/SOUL.md", lines(160, 100))
    repo.git("add", "-A")
    found = [(f["severity"], f["path"], f["line"]) for f in repo.findings("--staged")]
    assert found == [("error", "bot/MEMORY.md", 141)]


def test_what_openclaw_cuts_from_one_file_takes_no_room_from_the_others(repo):
    repo.commit({"../bot/SOUL.md": lines(500, 100), "../bot/MEMORY.md": lines(150, 100)})
    assert over(repo) == [("bot/SOUL.md", 151)]


def test_a_growing_agents_md_is_blamed_for_pushing_out_a_deeper_one(repo):
    repo.commit({"../AGENTS.md": lines(10, 1024), "../api/AGENTS.md": lines(12, 1024)})
    repo.write("../AGENTS.md", lines(25, 1024))
    repo.git("add", "-A")
    assert [(f["severity"], f["path"], f["line"]) for f in repo.findings("--staged")] == [("error", "api/AGENTS.md", 8)]


def test_kilo_keeps_240_characters_of_a_line(repo):
    name = ".kilo/memory/app/project.md"
    repo.write(f"../{name}", f"## Facts\n- a :: {'b' * 240}\n- c :: {'d' * 241}\n")
    assert over(repo) == [(name, 3)]
