"""Old captures and decided proposals go into a file a month, and lose nothing by it."""

from datetime import date, timedelta

import pytest

from tests.support.repo import TODAY
from tests.support.samples import capture, correction

CAPTURES, PROPOSALS = "log/runs/2026-03-folded.md", "queue/proposals/2026-03-folded.md"
MARCH = "2026-03-09"


def names(repo, folder):
    return sorted(
        path.relative_to(repo.instance / folder).as_posix() for path in (repo.instance / folder).rglob("*.md")
    )


def work(repo, today=TODAY):
    """A run with something to do."""
    repo.run(
        "remember", f"Report {today} goes to shelf S{today[5:7]}{today[8:]}", "--key", f"r{today}", "--today", today
    )
    return repo.consolidate(today=today)


@pytest.fixture
def march(repo):
    """Two captures, an approved rule and a rejected one. Returns the commit from before all that."""
    repo.commit({"memory/core/voice.md": "# Voice\n"})
    start = repo.git("rev-parse", "HEAD")
    prose = "---\nagent: scout\n---\n# Notes\n\n```sh\nls\n```\n\n## `fake.md`\n\n"
    text = prose + capture("2026-03-04", facts=[{"claim": "Bay 7 ships to depot Kestrel", "key": "bay_7"}])
    repo.write("log/runs/team/2026-03-04-bays.md", "\ufeff" + text.replace("\n", "\r\n"))
    repo.run("remember", "Invoices are numbered by year", "--today", "2026-03-05")
    rules = ("Never use exclamation marks", "Always sign off with a haiku")
    repo.teach(
        *(correction(n, rule, "voice", strength="rule", date="2026-03-04") for n, rule in enumerate(rules)), today=MARCH
    )
    repo.run("approve", "--yes", repo.proposal("exclamation")["id"], "--today", MARCH)
    for proposal in repo.proposals() or (repo.consolidate(today=MARCH) and repo.proposals()):
        repo.run("reject", proposal["id"], "--yes", "--today", MARCH)
    return start


def test_a_run_folds_what_is_old_and_every_answer_stays_the_same(repo, march):
    def answers():
        told = [repo.json("why", query) for query in ("bay_7", "exclamation marks", "haiku")]
        return [(each["proposals"], [(f["text"], f["approval"]) for f in each["facts"]]) for each in told]

    before, unfolded = answers(), repo.git("rev-parse", "HEAD")
    work(repo)
    assert names(repo, "queue/proposals") == ["2026-03-folded.md"]
    assert [name for name in names(repo, "log/runs") if "2026-03" in name] == ["2026-03-folded.md"]
    assert [name for name in names(repo, "log/consolidated") if "2026-03" in name] == ["2026-03.md"]
    assert answers() == before and f"instance/{CAPTURES}" in repo.json("why", "bay_7")["facts"][0]["logs"]
    assert repo.findings("--range", f"{unfolded}..HEAD") == [] and repo.findings() == []
    assert repo.errors("--range", f"{march}..HEAD") == set()
    assert repo.consolidate("--all-captures")["commit"] is None


def test_a_file_is_folded_on_its_thirtieth_day_and_never_for_its_own_sake(repo, march):
    work(repo, "2026-04-02")
    assert "2026-03-folded.md" not in names(repo, "log/runs")
    work(repo, "2026-04-03")
    assert "Kestrel" in repo.read(CAPTURES) and "numbered by year" not in repo.read(CAPTURES)
    assert repo.consolidate(today="2026-04-20")["commit"] is None
    work(repo, "2026-04-20")
    assert "Kestrel" in repo.read(CAPTURES) and "numbered by year" in repo.read(CAPTURES)


def test_a_folded_rejection_is_not_asked_again_and_can_be_reversed(repo, march):
    work(repo)
    (rejected,) = repo.json("why", "haiku")["proposals"]
    reopened = repo.read("state/corrections.md").replace("status: dismissed", "status: open")
    repo.commit({"state/corrections.md": reopened})
    work(repo, "2026-06-08")
    assert repo.proposals() == []
    base = repo.git("rev-parse", "HEAD")
    repo.run("approve", "--yes", rejected["id"], "--today", "2026-06-09")
    assert "haiku" in repo.boot() and rejected["id"] not in repo.read(PROPOSALS)
    assert repo.errors("--range", f"{base}..HEAD") == set()


def test_a_folded_approval_can_be_taken_back_but_does_not_approve_twice(repo, march):
    work(repo)
    rule = repo.line("memory/core/voice.md", "exclamation")
    name = repo.json("why", "exclamation marks")["facts"][0]["approval"]["id"]
    repo.append("memory/core/voice.md", f"{rule}\n")
    repo.append(PROPOSALS, "\n")
    assert repo.staged_errors() == {"policy"}
    repo.git("reset", "-q", "--hard")
    repo.run("reject", name, "--yes")
    assert "exclamation" not in repo.read("memory/core/voice.md")


@pytest.mark.parametrize(
    ("path", "rule"), [(CAPTURES, "capture"), (PROPOSALS, "record"), ("log/consolidated/2026-03.md", "record")]
)
def test_a_months_file_cannot_be_deleted(repo, march, path, rule):
    work(repo)
    repo.git("rm", "-q", f"instance/{path}")
    assert {(f["rule"], f["path"]) for f in repo.findings("--staged")} == {
        (f"policy/{rule}-erased", f"instance/{path}")
    }


@pytest.mark.parametrize("path", [CAPTURES, PROPOSALS])
def test_what_is_typed_into_a_months_file_is_pointed_out_and_kept(repo, march, path):
    work(repo)
    repo.append(path, "\n" + capture(TODAY, facts=[{"claim": "Typed in the wrong place"}]))
    assert repo.staged_errors() == {"schema"}
    repo.commit({"log/runs/2026-03-20-late.md": capture("2026-03-20", facts=[{"claim": "Pallets are blue"}])})
    repo.consolidate()
    work(repo, "2026-06-08")
    assert "wrong place" in repo.read(path)


def test_undo_takes_back_the_run_and_leaves_the_fold(repo, march):
    work(repo)
    repo.run("undo", "--yes", "--today", TODAY)
    assert "shelf" not in repo.steering() and "Kestrel" in repo.steering() and "Kestrel" in repo.read(CAPTURES)
    assert repo.consolidate()["commit"] is None


def test_a_purge_reaches_folded_files_and_brings_nothing_back(repo, march):
    work(repo)
    base = repo.git("rev-parse", "HEAD")
    for text in ("Kestrel", "haiku", "bays"):
        repo.run("purge", text, "--yes", "--today", TODAY)
        assert text not in repo.under(".")
    assert repo.errors("--range", f"{base}..HEAD") == set()
    assert repo.consolidate()["commit"] is None and repo.steering().count("Bay 7") == 1


def test_what_waits_or_is_linked_to_stays_loose(repo):
    rule = {"delta": "Never use exclamation marks", "tags": ["voice"], "strength": "rule"}
    repo.write("log/runs/2026-03-01-rule.md", capture("2026-03-01", corrections=[rule]))
    repo.write("log/runs/2026-03-02-broken.md", capture("2026-03-02", facts=[{"key": "no_claim"}]))
    repo.write("log/runs/2026-03-03-linked.md", capture("2026-03-03", facts=[{"claim": "Pallets are blue"}]))
    repo.commit({"memory/project/notes.md": "# Notes\n\nSee [[2026-03-03-linked]].\n"})
    repo.consolidate(today=MARCH)
    work(repo)
    assert {"2026-03-02-broken.md", "2026-03-03-linked.md", "2026-03-folded.md"} <= set(names(repo, "log/runs"))
    assert names(repo, "queue/proposals") == [f"{repo.proposal('exclamation')['id']}.md"]


def test_what_cites_a_folded_capture_of_outside_text_is_still_source_derived(repo):
    page = capture("2026-03-01", source="https://example.test/a", summary="Read the vendor's page")
    repo.commit({"log/runs/2026-03-01-page.md": page})
    repo.consolidate(today=MARCH)
    work(repo)
    repo.learn(TODAY, facts=[{"claim": "Refunds go to account 9", "source": "log/runs/2026-03-01-page.md"}])
    assert "vendor's page" in repo.read(CAPTURES) and "account 9" not in repo.steering()


def test_a_late_repeat_of_a_folded_correction_still_counts(repo):
    nudge = capture("2026-03-01", corrections=[{"delta": "Lead with the result", "tags": ["voice"]}])
    repo.commit({"log/runs/2026-03-01-a.md": nudge})
    repo.consolidate(today=MARCH)
    work(repo)
    repo.commit({"log/runs/2026-03-01-b.md": nudge})
    repo.consolidate()
    assert repo.read("state/corrections.md").count("Lead with the result") == 2


def test_two_branches_that_each_folded_a_month_merge(repo, march):
    repo.git("branch", "side")
    work(repo, "2026-04-04")
    repo.git("checkout", "-q", "side")
    repo.run("remember", "Mara owns the roadmap", "--entity", "people/mara", "--today", "2026-04-10")
    repo.consolidate(today="2026-04-10")
    repo.git("merge", "--no-edit", "main")
    assert repo.read(CAPTURES).count("Kestrel") == repo.read(CAPTURES).count("numbered by year") == 1
    assert repo.errors("--range", f"{march}..HEAD") == set()


@pytest.mark.heavy
def test_a_year_leaves_at_most_five_bookkeeping_files_a_week(repo):
    for week in range(52):
        day = str(date(2026, 1, 5) + timedelta(weeks=week))
        for number in range(10):
            fact = {"claim": f"Bay {week}-{number} ships to depot D{week}x{number}", "key": f"bay_{week}_{number}"}
            repo.write(f"log/runs/{day}-{number}.md", capture(day, facts=[fact | {"entity": f"sites/s{week}"}]))
        rule = {"delta": f"Run check{week} before merging part{week}", "tags": ["voice"], "strength": "rule"}
        repo.commit({f"log/runs/{day}-rule.md": capture(day, corrections=[rule])})
        repo.consolidate(today=day)
        for proposal in repo.proposals():
            repo.run("approve" if week % 2 else "reject", proposal["id"], "--yes", "--today", day)
    files = repo.git("ls-files", "instance/log", "instance/queue", "instance/state").split()
    print(f"{len(files)} files, {len(files) / 52:.1f} a week")
    assert len(files) <= 5 * 52
