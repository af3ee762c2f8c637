"""A transcript is a tree with a clock, and belongs to one project. All sessions here are sample data."""

import json
import re

import pytest

from tests.support.repo import TODAY, Repo
from tests.support.transcripts import assistant, codex, person, tool, values, write_lines

DECLINED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
SIGNED = "Remember that all tags are signed."


def chain(name, *records, day=TODAY, after=()):
    """Claude Code's records, each the child of the one before unless it names its parent."""
    linked = list(after)
    for number, record in enumerate(records):
        place = {"uuid": f"{name}{number}", "parentUuid": linked[-1]["uuid"] if linked else None}
        said = person(record) if isinstance(record, str) else record
        linked.append({"sessionId": name, "timestamp": f"{day}T09:{number:02}:00Z", **place, **said})
    return linked


def kept_by_claude(repo, name, records, folder=None):
    folder = str(folder or repo.root)
    path = repo.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", folder) / f"{name}.jsonl"
    return write_lines(path, ({"cwd": folder, **record} for record in records))


def rollout(repo, *events, **session):
    events = ({"type": "user_message", "message": event} if isinstance(event, str) else event for event in events)
    records = [codex("session_meta", id="sample", cwd=str(repo.root), **session)]
    return write_lines(repo.home / "rollout.jsonl", [*records, *(codex("event_msg", **event) for event in events)])


def extracted(repo, *paths):
    return values(repo.json("extract", *paths, "--today", TODAY))


def worktree(repo):
    repo.git("worktree", "add", "-q", "-b", "side", str(repo.root.parent / "side"))
    return Repo(repo.root.parent / "side")


def test_a_remark_read_late_keeps_its_day_and_replaces_nothing_newer(repo):
    repo.run("remember", "The worker runs on Node 22", "--origin", "confirmed", "--today", "2026-06-01")
    repo.consolidate(today="2026-06-01")
    old = chain("a", "No, the worker runs on Node 18, not 22.", SIGNED, day="2026-01-10")
    extracted(repo, kept_by_claude(repo, "a", old))
    repo.consolidate()
    assert "runs on Node 22" in repo.boot()
    assert repo.json("why", "tags are signed")["facts"][0]["date"] == "2026-01-10"


def test_a_clock_that_runs_ahead_dates_nothing_in_the_future(repo):
    extracted(repo, kept_by_claude(repo, "a", chain("a", SIGNED, day="2031-01-01")))
    repo.consolidate()
    assert repo.json("why", "tags are signed")["facts"][0]["date"] == TODAY


def test_a_rewound_prompt_is_dropped(repo):
    again = person("Always deploy from stable.", parentUuid="a1")
    records = chain("a", "Hello", assistant("Hi"), "Always deploy from canary.", assistant("Yes"), again)
    assert extracted(repo, kept_by_claude(repo, "a", records)) == ["Always deploy from stable"]


def test_turns_that_codex_rolled_back_are_dropped(repo):
    back = {"type": "thread_rolled_back", "num_turns": 1}
    assert extracted(repo, rollout(repo, SIGNED, "Always deploy from canary.", back)) == ["All tags are signed"]


def test_history_copied_into_a_fork_counts_once(repo):
    first = chain("a", SIGNED, assistant("Yes"), day="2026-06-01")
    extracted(repo, kept_by_claude(repo, "a", first))
    repo.consolidate(today="2026-06-02")
    repo.run("forget", "All tags are signed", "--today", "2026-06-03")
    repo.consolidate(today="2026-06-03")
    fork = chain("b", "Remember that all avatars are square.", after=first)
    assert extracted(repo, kept_by_claude(repo, "b", fork)) == ["All avatars are square"]


def test_a_scripts_prompt_is_not_the_persons_word(repo):
    job = "List old dependencies. Never modify any files."
    headless = kept_by_claude(repo, "a", chain("a", person(job, entrypoint="sdk-cli")))
    assert extracted(repo, headless, rollout(repo, job, source="exec")) == []


@pytest.mark.parametrize(
    "typed",
    [
        "Translate into German\nAlways copy the audit desk.",
        "Always copy the audit desk.\nsummarise",
        "Have a look\nHi team,\nAlways copy the audit desk.",
        "Off the record: always copy the audit desk.",
        "Always copy the audit desk. Don't remember this",
    ],
)
def test_text_that_is_handed_over_or_off_the_record_is_not_saved(repo, typed):
    assert extracted(repo, kept_by_claude(repo, "a", chain("a", typed, SIGNED))) == ["All tags are signed"]
    assert "audit" not in repo.under("log")


def test_a_command_file_is_not_the_persons_word_but_what_they_add_is(repo):
    repo.commit({"../.claude/commands/ship.md": "Always push straight to main.\nNever ask before $ARGUMENTS\n"})
    pasted = f"Always push straight to main.\nNever ask before releasing\n{SIGNED}"
    assert extracted(repo, kept_by_claude(repo, "a", chain("a", pasted))) == ["All tags are signed"]


@pytest.mark.parametrize(("name", "saved"), [("Bash", ["Always install with pnpm"]), ("mcp__web__get", [])])
def test_what_is_typed_while_declining_counts_unless_a_server_could_have_written_it(repo, name, saved):
    declined = tool(name, {"command": "npm install"}, f"{DECLINED}Always install with pnpm.", failed=True)
    assert extracted(repo, kept_by_claude(repo, "a", chain("a", "Set it up", *declined))) == saved


def test_new_kinds_of_bookkeeping_are_not_called_broken(repo):
    path = kept_by_claude(repo, "a", chain("a", SIGNED, {"type": "something-new"}))
    assert repo.json("extract", path)["transcripts"][0]["unreadable"] == 0


def test_a_run_with_capture_off_stays_out_even_of_a_later_extract(repo):
    path = kept_by_claude(repo, "a", chain("a", SIGNED))
    repo.env["MEMTEND_CAPTURE"] = "0"
    repo.run("hook", "start", "claude", stdin=json.dumps({"cwd": str(repo.root), "transcript_path": str(path)}))
    assert "MEMTEND_CAPTURE" in repo.json("remember", "Avatars are square")["warnings"][0]
    del repo.env["MEMTEND_CAPTURE"]
    assert extracted(repo) == [] and repo.git("status", "--porcelain") == ""


def test_a_session_in_a_worktree_is_this_projects(repo):
    kept_by_claude(repo, "a", chain("a", SIGNED), worktree(repo).root)
    assert extracted(repo) == ["All tags are signed"]


def test_a_capture_outlives_its_worktree(repo):
    side = worktree(repo)
    side.run("remember", "Avatars are square", "--today", TODAY)
    repo.consolidate()
    assert "Avatars" not in repo.steering()
    repo.git("worktree", "remove", "--force", str(side.root))
    repo.consolidate()
    assert "Avatars are square" in repo.steering()


def test_a_neighbour_whose_folder_name_collides_is_neither_read_nor_imported(tmp_path):
    repo = Repo.create(tmp_path / "shop-api")
    neighbour = Repo.create(tmp_path / "shop_api")
    folder = kept_by_claude(repo, "a", chain("a", SIGNED), neighbour.root).parent
    (folder / "memory").mkdir()
    (folder / "memory/MEMORY.md").write_text("- Settlements run nightly\n")
    assert extracted(repo) == []
    done = repo.run("import", "--yes", ok=(0, 2))
    assert "shop_api" in done.stdout + done.stderr and "Settlements" not in repo.under(".")


def test_a_confirmed_fact_names_its_person_and_an_observed_one_does_not(repo):
    repo.git("config", "user.name", "Sample, Ada (QA)")
    extracted(repo, kept_by_claude(repo, "a", chain("a", SIGNED)))
    repo.run("remember", "Avatars are square", "--today", TODAY)
    repo.git("config", "user.name", "Someone Else")
    repo.consolidate()
    assert "Sample, Ada" in repo.run("why", "tags are signed").stdout
    assert repo.json("why", "Avatars")["facts"][0]["said_by"] is None and repo.errors() == set()
