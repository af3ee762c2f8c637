"""Lines that are already there: what is folded, what is asked, and what is never asked again."""

from unittest import mock

import pytest

from memtend.consolidation.operations.pairs import plan as pairs
from memtend.matching import judge
from tests.support.repo import TODAY, Repo

PROJECT = "memory/project/project.md"
DUBLIN, OHIO = "Staging runs in the Dublin region", "Staging moved to the Ohio region"
SINGLE, DOUBLE = "- Use single quotes in Python\n", "- Use double quotes in Python\n"


def facts(*texts, month=5, origin="observed"):
    lines = (f"- {text} ({origin}, 2026-{month:02}-{day:02}, source: a run)\n" for day, text in enumerate(texts, 1))
    return "".join(lines)


def asked(repo, *commits):
    """Commits each set of files in turn, and returns the proposals of a run, after which a second is idle."""
    for files in commits:
        repo.commit(files)
    repo.consolidate()
    assert repo.consolidate()["commit"] is None
    return repo.proposals()


def answer(repo, verb, proposal):
    repo.run(verb, proposal["id"], "--today", TODAY, *(["--yes"] if verb == "approve" else []))


def removed(proposal):
    return [line[1:] for line in proposal["diff"].splitlines() if line.startswith("-") and line[:4] != "--- "]


@pytest.mark.parametrize("path", [PROJECT, "memory/semantic/systems/shop.md", "memory/procedural/deploy.md"])
def test_the_older_of_two_facts_is_retired_on_the_newer_ones_date(repo, path):
    (proposal,) = asked(repo, {path: f"## Facts\n{facts(OHIO)}{facts(DUBLIN, month=3)}"})
    assert "2026-03-01" in proposal["evidence"][0] and OHIO in proposal["evidence"][1]
    answer(repo, "approve", proposal)
    assert repo.line(path, DUBLIN).endswith("valid_until: 2026-05-01") and OHIO in repo.live(path)
    assert asked(repo) == [] and repo.errors() == set()


def test_a_new_core_rule_questions_an_old_one_in_another_file(repo):
    old, new = "Keep summaries under 200 words", "Keep summaries under 100 words"
    assert asked(repo, {"memory/core/voice.md": f"## Rules\n{facts(old, month=3, origin='confirmed')}"}) == []
    (proposal,) = asked(repo, {"memory/core/autonomy.md": f"## Rules\n{facts(new, origin='confirmed')}"})
    assert proposal["paths"] == ["instance/memory/core/voice.md"]


def test_dated_facts_that_differ_only_in_form_are_folded_and_can_be_unfolded(repo):
    assert asked(repo, {PROJECT: f"## Facts\n{facts('Release tags are signed', 'release tags are signed.')}"}) == []
    assert "last_touched: 2026-05-02" in repo.line(PROJECT, "tags are signed")
    assert "duplicate" in repo.under("memory/archive") and repo.errors() == set()
    repo.run("undo", "--yes", "--today", TODAY)
    assert asked(repo) == [] and repo.read(PROJECT).count("tags are signed") == 2


def test_folding_keeps_the_line_that_the_person_confirmed(repo):
    asked(
        repo, {PROJECT: f"## Facts\n{facts('Tags are signed', month=3)}{facts('Tags are signed', origin='confirmed')}"}
    )
    assert "confirmed" in repo.line(PROJECT, "Tags are signed")


@pytest.mark.parametrize(
    "text",
    [
        "## Facts\n- Tags are signed\n- Tags are signed.\n",
        "## Facts\n{0}## Decisions\n{0}".format(facts("Tags are signed")),
    ],
)
def test_twins_without_dates_or_under_two_headings_are_only_asked_about(repo, text):
    (proposal,) = asked(repo, {PROJECT: text})
    assert repo.read(PROJECT) == text
    answer(repo, "approve", proposal)
    assert repo.live(PROJECT).count("Tags are signed") == 1


@pytest.mark.parametrize(("first", "second"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
def test_of_two_instruction_files_the_one_that_git_shows_to_be_older_gets_the_newer_rule(repo, first, second):
    older = "\ufeff# Rules\r\n\r\n* Use single quotes in Python\r\n* Keep commits small\r\n"
    repo.commit({f"../{first}": older.replace("* Keep commits small\r\n", "")})
    (proposal,) = asked(repo, {f"../{second}": f"{DOUBLE}- Keep commits small\n"}, {f"../{first}": older})
    answer(repo, "approve", proposal)
    assert repo.read(f"../{first}") == older.replace("single", "double")
    assert "single quotes" in repo.under("memory/archive") and asked(repo) == []


def test_mirrors_draw_one_question_and_change_together(repo):
    names = ("../AGENTS.md", "../.github/copilot-instructions.md")
    (proposal,) = asked(repo, dict.fromkeys(names, SINGLE), dict.fromkeys(names, SINGLE + DOUBLE))
    answer(repo, "approve", proposal)
    assert [repo.read(name) for name in names] == [DOUBLE, DOUBLE]


def test_a_paragraph_goes_with_the_gap_below_it(repo):
    old, new = "The API listens on port 3000.\n\n", "Be brief.\n\nThe API now listens on port 8080.\n"
    (proposal,) = asked(repo, {"../AGENTS.md": f"# Shop\n\n{old}"}, {"../AGENTS.md": f"# Shop\n\n{old}{new}"})
    answer(repo, "approve", proposal)
    assert repo.read("../AGENTS.md") == f"# Shop\n\n{new}"


@pytest.mark.parametrize("path", [PROJECT, "memory/project/imported/notes.md", "../.claude/agent-memory/ada/style.md"])
def test_a_newer_instruction_questions_memory_of_any_kind(repo, path):
    (proposal,) = asked(repo, {path: f"## Style\n{SINGLE}"}, {"../AGENTS.md": DOUBLE})
    assert removed(proposal) == [SINGLE.strip()]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ({"../AGENTS.md": SINGLE}, {"../CLAUDE.md": SINGLE, "memory/project/imported/claude.md": SINGLE}),
        (
            {"../AGENTS.md": "- Run the unit tests before a commit\n"},
            {"../CLAUDE.md": "- Before a commit, run unit tests\n"},
        ),
        ({"../AGENTS.md": SINGLE}, {"../legacy/AGENTS.md": DOUBLE}),
        ({"../AGENTS.md": SINGLE}, {"../.cursor/rules/old.mdc": f"---\nglobs: legacy/**\n---\n{DOUBLE}"}),
        ({"../AGENTS.md": SINGLE}, {"memory/procedural/porting.md": f"## Rules\n{DOUBLE}"}),
        ({"memory/agents/ada.md": SINGLE}, {"memory/agents/bo.md": DOUBLE}),
        (
            {PROJECT: facts(DUBLIN, month=3)},
            {"memory/shared/shared.md": f"- {OHIO} (observed, 2026-05-01, source: https://example.test)\n"},
        ),
        ({}, {"../AGENTS.md": "1. Run the tests\n2. Mend what fails\n3. Run the tests\n"}),
        ({}, {PROJECT: f"## Facts\n- Shop\n  {SINGLE}- Blog\n  {DOUBLE}- Wiki\n  {SINGLE}"}),
    ],
)
def test_mirrors_exceptions_and_outside_text_raise_no_question(repo, older, newer):
    assert asked(repo, older, newer) == []


def test_a_pair_that_was_kept_apart_stays_so_on_a_clone_wherever_its_lines_go(repo, tmp_path):
    (proposal,) = asked(repo, {PROJECT: f"## Facts\n{facts(DUBLIN, OHIO)}"})
    answer(repo, "reject", proposal)
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    assert asked(clone, {PROJECT: f"## Places\n{facts(f'{OHIO}.', month=4)}", "../AGENTS.md": f"- {DUBLIN}\n"}) == []
    clone.learn(facts=[{"claim": DUBLIN, "key": "staging"}, {"claim": OHIO}])
    assert clone.proposals() == []


def test_a_rejection_stored_by_the_first_release_holds(repo):
    repo.commit({PROJECT: f"## Facts\n{facts(DUBLIN)}"})
    repo.learn(facts=[{"claim": OHIO}])
    (proposal,) = repo.proposals()
    answer(repo, "reject", proposal)
    path = f"queue/proposals/{proposal['id']}.md"
    lines = [line for line in repo.read(path).splitlines() if not line.startswith(("pair:", "likeness:", "- `Older"))]
    stored = "\n".join(f"- `Newer: {OHIO}`" if line.startswith("- `Newer") else line for line in lines)
    assert asked(repo, {path: stored, PROJECT: f"## Facts\n{facts(DUBLIN, OHIO, month=4)}"}) == []


def test_a_question_outlives_a_restatement_but_not_the_line_that_it_would_keep(repo):
    (first,) = asked(repo, {PROJECT: f"## Facts\n{facts(DUBLIN, month=3)}{facts(OHIO)}"})
    repo.learn("2026-04-01", facts=[{"claim": DUBLIN}])
    (second,) = repo.proposals()
    assert second["id"] != first["id"] and "last_touched" in removed(second)[0]
    repo.run("forget", OHIO, "--today", TODAY)
    assert asked(repo) == [] and "doubted" not in repo.boot()


def test_what_has_not_changed_is_not_judged_again(repo):
    def judged():
        with mock.patch.object(judge, "signs_of", wraps=judge.signs_of) as measuring:
            repo.consolidate("--dry-run", today="2026-06-08")
        return {wording.text for call in measuring.call_args_list for wording in call.args[:2]}

    near = f"## Facts\n{facts('Invoices are sent by the billing service', 'Receipts are sent by the mail service')}"
    repo.commit({PROJECT: near, "memory/semantic/systems/shop.md": near})
    assert judged()
    repo.learn(summary="Finished the move.")
    assert judged() == set()
    repo.commit({PROJECT: near + facts(DUBLIN, OHIO)})
    assert judged() == {DUBLIN, OHIO}


def test_the_entities_of_a_very_large_memory_are_reached_over_several_days(repo, monkeypatch):
    monkeypatch.setattr(pairs, "MOST_ENTITY_FACTS", 2)
    files = {f"memory/semantic/systems/{name}.md": f"## Facts\n{facts(DUBLIN, OHIO)}" for name in ("shop", "wiki")}
    assert len(asked(repo, files)) == 1
    repo.consolidate(today="2026-06-08")
    assert len(repo.proposals()) == 2


def test_a_line_from_the_first_commit_is_as_old_as_that_commit(repo):
    repo.write("../AGENTS.md", f"- {DUBLIN}\n")
    repo.git("add", "-A")
    repo.env["GIT_COMMITTER_DATE"] = "2026-02-03T12:00:00Z"
    repo.git("commit", "-q", "--amend", "--no-edit")
    (proposal,) = asked(repo, {PROJECT: f"## Facts\n{facts(OHIO)}"})
    assert removed(proposal) == [f"- {DUBLIN}"] and "2026-02-03" in proposal["evidence"][0]


@pytest.mark.parametrize("name", ["progress.md", "archive/spring.md", "BUILD-OPS-12.md"])
def test_a_log_of_work_is_not_questioned_by_what_came_later(repo, name):
    log, lasting = {f"../memory-bank/{name}": SINGLE}, {"../memory-bank/techContext.md": DOUBLE}
    assert asked(repo, log, lasting) == []
    assert len(asked(repo, {"../memory-bank/systemPatterns.md": SINGLE})) == 1
