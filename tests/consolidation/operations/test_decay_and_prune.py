import pytest

from tests.support.samples import correction

KIM = "memory/semantic/people/kim.md"
SOURCE = "memory/sources/call.md"


def test_a_weak_fact_is_flagged_once_it_has_aged_below_25_and_archived_14_days_later(repo):
    repo.commit({KIM: "## Facts\n- May move (inferred, 2026-01-01, source: chat)\n"})
    assert repo.consolidate(today="2026-01-31")["commit"] is None
    repo.consolidate(today="2026-02-01")
    assert repo.line(KIM, "May move").endswith("source: chat, flagged: 2026-02-01)")
    assert repo.consolidate(today="2026-02-14")["commit"] is None
    repo.consolidate(today="2026-02-15")
    assert repo.read(KIM) == "## Facts\n"
    assert repo.line(f"memory/archive/{KIM[7:]}", "May move").endswith("; archived: 2026-02-15, decayed")


@pytest.mark.parametrize(
    ("path", "line"),
    [
        (KIM, "- Old (confirmed, 2020-01-01, confidence: 10)"),
        (KIM, "- Old (observed, 2020-01-01)"),
        (KIM, "- Old (inferred, 2020-01-01, confidence: 51)"),
        (KIM, "- Old (inferred)"),
        (KIM, "- Old (inferred, 2020-01-01, last_touched: 2026-06-01)"),
        (KIM, "- Old (inferred, 03/04/2020)"),
        (KIM, "<!--\n- Old (inferred, 2020-01-01)\n-->"),
        ("memory/core/voice.md", "- Old (inferred, 2020-01-01)"),
        ("memory/episodic/2020.md", "- Old (inferred, 2020-01-01)"),
    ],
)
def test_what_never_decays(repo, path, line):
    repo.commit({path: f"{line}\n"})
    assert repo.consolidate()["commit"] is None


def test_the_half_life_can_be_set(repo):
    repo.configure("write_back:\n  half_life_days: {inferred: 3000}")
    repo.commit({KIM: "- Old (inferred, 2025-01-01)\n"})
    assert repo.consolidate()["commit"] is None


def test_a_superseded_line_moves_to_the_archive_after_90_days(repo):
    repo.commit({KIM: "- VP (confirmed, 2025-01-01); valid_until: 2026-01-01 (promoted, see below)\n"})
    assert repo.consolidate(today="2026-03-31")["commit"] is None
    repo.consolidate(today="2026-04-01")
    assert "VP" not in repo.read(KIM) and "see below" in repo.under("memory/archive")


def test_a_lone_correction_lapses_after_decay_weeks(repo):
    assert repo.teach(correction("20260101-1", "Be brief", "voice"), today="2026-01-29")["commit"] is None
    repo.consolidate(today="2026-01-30")
    assert repo.status("corr-20260101-1") == "dismissed"


@pytest.mark.parametrize(
    "status", ["closed", "Done", "**RESOLVED**", "answered 2026-06-01", "dismissed", "fulfilled", "✅ cancelled"]
)
def test_a_finished_row_moves_to_episodic_memory(repo, status):
    head = "| status | Question |\n|:--|--|\n| not done | Who signs? |\n"
    repo.commit({"state/pending-questions.md": f"{head}| {status} | Is [[kim|Kim]] in? |\n"})
    repo.consolidate()
    assert repo.read("state/pending-questions.md") == head and "Kim]] in?" in repo.under("memory/episodic")


def test_a_ticked_task_moves_with_its_notes(repo):
    repo.commit({"state/open-loops.md": "- [x] Renew\n  for two years\n- [ ] Hire\n- [x] Move\n  - [ ] Pack\n"})
    repo.consolidate()
    assert repo.read("state/open-loops.md") == "- [ ] Hire\n- [x] Move\n  - [ ] Pack\n"
    assert "Renew for two years" in repo.under("memory/episodic")


def test_deleting_a_source_is_a_proposal_that_does_not_repeat_its_text(repo):
    repo.commit({SOURCE: "---\nretention_until: 2026-06-06\n---\nA private remark\n"})
    assert repo.consolidate(today="2026-06-06")["commit"] is None
    repo.consolidate()
    repo.run("approve", repo.proposal("sha256")["id"], "--yes")
    assert "private remark" not in repo.under(".")
