"""A repository with the files that came after the first release: a block, path rules, folds, an erasure, pairs."""

from pathlib import Path

import pytest

from tests.support.repo import Repo

TODAY = "2026-07-08"


@pytest.fixture
def stored(tmp_path):
    return Repo.create(tmp_path / "repo", copy=Path(__file__).with_name("format1-repository"), into=".")


def boot(repo, *args, today=TODAY):
    return repo.run("boot", "--today", today, *args).stdout


def test_it_passes_the_gate_with_its_block_and_path_rule(stored):
    assert stored.errors() == set()


def test_paths_and_last_days_still_bound_its_facts(stored):
    assert "tokens only" in boot(stored, "--path", "web/button.tsx") and "tokens only" not in boot(stored)
    assert "frozen for the audit" in boot(stored) and "frozen" not in boot(stored, today="2026-08-01")


def test_why_reads_its_folded_decision_and_its_comment(stored):
    assert stored.json("why", "dropping a table")["facts"][0]["approval"]["decided_by"] == "Tester"
    told = stored.run("why", "Feature flags").stdout
    assert "ines-duarte" in told and "pulls/12#issuecomment-345" in told


def test_what_was_folded_erased_or_kept_apart_is_not_planned_again(stored):
    waiting = {proposal["id"] for proposal in stored.proposals()}
    result = stored.consolidate(today=TODAY)
    assert [operation["op"] for operation in result["operations"]] == ["add"]
    assert "sent as PDF" in boot(stored, "--path", "billing/receipt.py")
    assert {proposal["id"] for proposal in stored.proposals()} <= waiting
    assert stored.steering().count("owns the billing service") == 1


def test_its_waiting_edits_of_agents_md_can_be_approved(stored):
    stored.run("approve", *(proposal["id"] for proposal in stored.proposals()), "--yes", "--today", TODAY)
    own_text, _, block = stored.read("../AGENTS.md").partition("<!-- memtend:begin")
    assert all(text in own_text for text in ("scripts/tidy.sh", "port 8080", "sign their commits", "for 14 days"))
    assert "dropping a table" in block and stored.errors() == set()


def test_what_it_published_can_be_taken_out(stored):
    stored.run("publish", "--remove")
    assert "memtend:" not in stored.read("../AGENTS.md") and not list(stored.root.glob(".claude/rules/*"))
