"""What a release promised: its surface stays, and what it stored still opens."""

import contextlib
import json
import os
from datetime import date
from pathlib import Path
from unittest import mock

import pytest

import memtend
from memtend.consolidation.operations.claim import Claim
from memtend.memory.facts.fact import Fact
from tests.contract.surface import RECORD, surface
from tests.support.repo import Repo
from tests.support.tools import require_module

STORED_ON = "2026-06-14"


@pytest.fixture
def stored(tmp_path):
    return Repo.create(tmp_path / "repo", copy=Path(__file__).with_name("format1"))


def test_the_public_surface_is_the_recorded_one(week):
    """A name that is gone is a break. One that is new is kept for good, so record it on purpose."""
    require_module("mcp")
    assert surface(week) == json.loads(RECORD.read_text("utf-8"))


def test_the_python_api_returns_what_the_commands_print(week):
    with contextlib.chdir(week.root), mock.patch.dict(os.environ, week.env, clear=True):
        assert memtend.remember("Builds use Bazel", key="build", today=date(2026, 6, 7))["skipped"] == []
        assert memtend.consolidate(dry_run=True, today=date(2026, 6, 7)) == week.consolidate("--dry-run")
        assert memtend.search("Bazel")["hits"][0]["pending"]
        assert memtend.check(only=["secrets"]) == week.json("check", "--only", "secrets")
        with pytest.raises(memtend.MemtendError, match="no instance here"):
            memtend.consolidate(instance="elsewhere")


def test_a_format_1_instance_opens_whole(stored):
    assert stored.errors() == set()
    boot = stored.run("boot", "--agent", "hermes", "--skill", "meeting-prep", "--today", STORED_ON).stdout
    for text in (
        "production migration",
        "pnpm test",
        "stack trace",
        "open problems",
        "Portuguese",
        "Sign with the team",
    ):
        assert text in boot
    assert not any(text in boot for text in ("RabbitMQ", "invoice accuracy", "purchase order", "dark theme"))
    assert [fact["state"] for fact in stored.json("why", "test_command")["facts"]] == ["live", "superseded"]
    assert stored.json("why", "production migration")["facts"][0]["approval"]["decided_by"] == "Tester"
    assert stored.json("health", "--today", STORED_ON)["tags"]["#process"]["count"] == 5


def test_what_format_1_had_taken_in_or_decided_is_not_planned_again(stored):
    result = stored.consolidate(today=STORED_ON)
    assert [(o["op"], o["paths"]) for o in result["operations"]] == [("add", ["instance/memory/project/project.md"])]
    assert "sent as PDF" in stored.steering() and result["skipped"] == []


def test_its_waiting_proposals_can_still_be_approved_and_its_archive_restored(stored):
    waiting = [proposal["id"] for proposal in stored.proposals()]
    stored.run("approve", *waiting, "--yes")
    stored.run("restore", "legacy_queue", "--today", STORED_ON)
    stored.consolidate(today=STORED_ON)
    assert len(waiting) == 3 and all(text in stored.steering() for text in ("purchase order", "dark theme", "RabbitMQ"))


@pytest.mark.parametrize(
    ("text", "released_id"),
    [
        ("Don't run the migrations in `db/migrate/*.sql` before v2.3", "d2b0a1e1983f"),
        ("Plan A isn’t using C++ or --Force; we cannot ship 10 Gb", "23e62ba5e7e8"),
        ("Die Tests laufen nicht ohne Docker", "8b11e7d53130"),
        ("部署前必须运行测试", "65e278f17774"),
        ("Always make sure that reviewers are assigned 🚀", "8c82a7ec57db"),
    ],
)
def test_a_fact_is_proposed_under_the_id_that_the_release_gave_it(text, released_id):
    """Under another id, a proposal that was rejected would be asked again."""
    claim = Claim(Fact(text, path="memory/project/project.md"), "", ())
    assert claim.operation("add", "", []).id == released_id
