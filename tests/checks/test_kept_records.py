"""What was on record stays on record, by whichever route a change comes."""

import re

import pytest

from tests.support.repo import TODAY
from tests.support.samples import capture, fake_token

NOTES, RUN = "memory/project/notes.md", "log/runs/2026-06-01-a.md"
OLD = "# Notes\n\n- Invoices are numbered by year (confirmed, 2026-01-05, source: audit)\n"
OURS = "- Refunds need two signatures (observed, 2026-06-05, source: session)\n"
THEIRS = "- Search runs on Meilisearch (observed, 2026-06-05, source: session)\n"


def blocking(repo, *args):
    repo.git("add", "-A")
    return {f["rule"] for f in repo.findings(*(args or ["--staged"])) if f["severity"] == "error"}


def approve(repo, ok=(0,)):
    repo.git("add", "-A")
    return repo.run("approve", "--staged", "--yes", "--today", TODAY, ok=ok)


@pytest.fixture
def taken(repo):
    repo.commit({RUN: capture("2026-06-01", facts=[{"claim": "Logs go to Loki"}, {"claim": "Builds use Bazel"}])})
    repo.consolidate()
    return repo


@pytest.fixture
def diverged(repo):
    repo.commit({NOTES: OLD})
    repo.git("checkout", "-q", "-b", "feature")
    repo.commit({NOTES: OLD + THEIRS})
    repo.git("checkout", "-q", "main")
    repo.commit({NOTES: OLD + OURS})
    return repo


@pytest.mark.parametrize("side", ["--ours", "--theirs"])
def test_a_merge_that_takes_one_side_needs_an_approval(diverged, side):
    diverged.sh("git", "merge", "feature", ok=(1,))
    diverged.git("checkout", side, "instance")
    assert blocking(diverged) == {"policy/fact-erased"}
    approve(diverged)
    assert blocking(diverged) == set()
    diverged.commit()
    assert blocking(diverged, "--range", "HEAD~1..HEAD") == set()


def test_a_merge_that_keeps_both_sides_passes(diverged):
    diverged.sh("git", "merge", "feature", ok=(1,))
    diverged.write(NOTES, OLD + THEIRS + OURS)
    assert blocking(diverged) == set()


def test_a_range_shows_what_a_merge_in_it_dropped_until_that_is_back(diverged):
    base = diverged.git("rev-parse", "HEAD")
    diverged.git("merge", "-s", "ours", "--no-edit", "feature")
    diverged.commit()
    assert blocking(diverged, "--range", f"{base}..HEAD") == {"policy/fact-erased"}
    diverged.commit({NOTES: OLD + OURS + THEIRS})
    assert blocking(diverged, "--range", f"{base}..HEAD") == set()


@pytest.mark.parametrize("text", ["# Notes\n", OLD.replace("by year", "by the year")], ids=["removed", "reworded"])
def test_a_merge_is_not_blamed_for_what_one_side_did(repo, text):
    repo.commit({NOTES: OLD})
    repo.git("checkout", "-q", "-b", "feature")
    repo.commit({NOTES: text})
    repo.git("checkout", "-q", "main")
    repo.commit({"memory/project/more.md": OURS})
    repo.git("merge", "--no-commit", "feature")
    assert blocking(repo) == set()


@pytest.mark.parametrize("day", [TODAY, "2026-06-08"])
def test_runs_on_two_branches_merge_and_nothing_is_taken_in_twice(taken, day):
    taken.git("checkout", "-q", "-b", "feature")
    taken.learn(today=day, facts=[{"claim": "Leads the audit", "entity": f"people/{name}"} for name in ("ada", "bo")])
    taken.git("checkout", "-q", "main")
    taken.learn("2026-06-02", today="2026-06-08" if day != TODAY else day, facts=[{"claim": "Mail goes by Postfix"}])
    taken.git("merge", "--no-commit", "feature")
    assert blocking(taken) == set()
    taken.commit()
    assert taken.consolidate(today="2026-06-09")["commit"] is None


def test_corrections_and_rows_of_two_branches_merge_whole(week):
    week.consolidate()
    week.git("branch", "feature")
    for branch, tag, lesson in (("feature", "process", "Use tabs in Makefiles"), ("main", "voice", "Spell out dates")):
        week.git("checkout", "-q", branch)
        week.run("correct", lesson, "--tag", tag, "--skill", branch, "--today", TODAY)
        week.learn(f"2026-06-0{len(branch)}", loops={"opened": [f"Ask whether to {lesson.lower()}"]})
    sides = [week.git("show", f"{branch}:instance/state/corrections.md") for branch in ("main", "feature")]
    week.git("merge", "--no-commit", "feature")
    records = {record.strip() for side in sides for record in side.split("\n\n")}
    assert {record.strip() for record in week.read("state/corrections.md").split("\n\n")} == records
    assert week.read("state/open-loops.md").count("Ask whether") == 2 and blocking(week) == set()


def test_a_record_that_both_sides_changed_is_left_to_a_person(week):
    week.consolidate()
    text = week.read("state/corrections.md")
    week.git("branch", "feature")
    for branch, status in (("feature", "dismissed"), ("main", "promoted")):
        week.git("checkout", "-q", branch)
        week.commit({"state/corrections.md": text.replace("status: open", f"status: {status}", 1)})
    week.sh("git", "merge", "feature", ok=(1,))
    assert "<<<<<<< ours" in week.read("state/corrections.md")


@pytest.mark.parametrize("folder", ["log/runs", "log/consolidated", "log/maintenance", "queue/proposals"])
@pytest.mark.parametrize("how", ["deleted", "emptied"])
def test_the_record_is_neither_deleted_nor_emptied(week, folder, how):
    week.consolidate()
    week.run("approve", week.proposals()[0]["id"], "--yes")
    for file in (week.instance / folder).rglob("*.md"):
        file.unlink() if how == "deleted" else file.write_text("")
    assert blocking(week) == {"policy/capture-erased" if folder == "log/runs" else "policy/record-erased"}


def test_records_may_be_joined_into_one_file_and_reformatted(week):
    week.consolidate()
    week.run("reject", week.proposals()[0]["id"])
    for folder in ("log/runs", "log/maintenance", "log/consolidated", "queue/proposals"):
        text = week.under(folder)
        week.git("rm", "-rq", f"instance/{folder}")
        text = re.sub(r"(?m)^- (.{40}\S*) ", r"* \1\n  ", text) if folder == "log/maintenance" else text
        week.write(f"{folder.replace('proposals', 'decided')}/june.md", text)
    assert blocking(week) == set()


@pytest.mark.parametrize("name", ["2026/2026-06-01-a.md", "first-week.md"])
def test_a_moved_capture_passes_and_is_not_taken_in_again(taken, name):
    taken.write(f"log/runs/{name}", taken.read(RUN))
    taken.git("rm", "-q", f"instance/{RUN}")
    assert blocking(taken) == set()
    taken.commit()
    assert taken.consolidate()["commit"] is None
    taken.git("rm", "-q", f"instance/log/runs/{name}")
    assert blocking(taken) == {"policy/capture-erased"}


@pytest.mark.parametrize("mask", ["[REDACTED]", "in the vault"])
def test_a_capture_that_lost_its_secret_is_not_taken_in_again_but_a_new_item_is(repo, mask):
    repo.commit({RUN: capture("2026-06-01", facts=[{"claim": f"The CI token is {fake_token()}"}])})
    repo.consolidate()
    later = capture("2026-06-02", facts=[{"claim": "Logs go to Loki"}])
    repo.write(RUN, repo.read(RUN).replace(fake_token(), mask) + later)
    repo.consolidate()
    assert "Loki" in repo.steering() and "CI token" not in repo.steering()


def test_an_erasure_by_hand_passes_with_an_approval_that_keeps_none_of_the_text(taken):
    taken.commit({"memory/core/voice.md": "- Never mention Loki.\n"})
    base = taken.git("rev-parse", "HEAD")
    for path in taken.git("grep", "-l", "Loki").splitlines():
        taken.write(f"../{path}", taken.read(f"../{path}").replace("Loki", "a service"))
    assert blocking(taken) == {"policy/capture-erased", "policy/record-erased", "policy/core-unapproved"}
    approve(taken)
    assert blocking(taken) == set() and "Loki" not in taken.under(".")
    taken.commit()
    assert taken.consolidate()["commit"] is None and blocking(taken, "--range", f"{base}..HEAD") == set()
    taken.write(RUN, taken.read(RUN).replace("Bazel", "Make"))
    assert blocking(taken) == {"policy/capture-erased"}


def test_a_reverted_run_is_refused_with_the_way_to_do_it(taken):
    taken.git("revert", "--no-commit", "HEAD")
    assert "memtend undo" in taken.run("check", "--staged", ok=(1,)).stdout
    assert "memtend undo" in approve(taken, ok=(2,)).stderr


def test_an_approved_edit_may_be_reverted_with_its_record(repo):
    repo.commit({"memory/core/voice.md": "- Be brief.\n"})
    repo.append("memory/core/voice.md", "- Sign off.\n")
    approve(repo)
    repo.commit()
    repo.git("revert", "--no-commit", "HEAD")
    assert blocking(repo) == set()


def test_memtend_may_be_removed_but_not_its_instance_alone(week):
    week.consolidate()
    week.run("init")
    week.commit()
    week.git("rm", "-rq", "instance")
    assert blocking(week) == {"policy/instance-removed"}
    week.git("rm", "-rq", ".github", ".pre-commit-config.yaml")
    assert blocking(week) == set()


@pytest.mark.parametrize("is_checked_out", [True, False])
def test_a_run_writes_nothing_into_a_submodule(repo, is_checked_out):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{repo.git('rev-parse', 'HEAD')},instance/memory/shared")
    repo.git("commit", "-qm", "Add a submodule")
    (repo.instance / "memory/shared").mkdir(parents=True)
    if is_checked_out:
        repo.git("clone", "-q", ".", "instance/memory/shared")
    result = repo.learn(facts=[{"claim": "A tenant is one company", "scope": "shared"}, {"claim": "Logs go to Loki"}])
    assert "submodule" in result["deferred"][0]["why"] and "Loki" in repo.steering()
    assert repo.git("ls-tree", "HEAD", "instance/memory/shared").startswith("160000")


def test_the_sessions_of_two_branches_merge(repo):
    repo.git("switch", "-q", "-c", "feature")
    repo.learn("2026-06-01", summary="Moved search to Meilisearch")
    repo.git("switch", "-q", "main")
    repo.learn("2026-06-02", summary="Sent the logs to Loki")
    repo.git("merge", "--no-edit", "feature")
    assert "Meilisearch" in repo.boot() and "Loki" in repo.boot()
    assert repo.read("memory/project/status.md").count("## Recent sessions") == 1
