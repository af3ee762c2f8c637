"""The nine promises, held over any order of what a team does to a real repository.

For a long run with fresh seeds: HYPOTHESIS_PROFILE=long pytest tests/promises/test_state_machine.py
"""

import re
import shutil
import socket
import tempfile
from datetime import date, timedelta
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from memtend.adapters.store.journal import Journal
from memtend.memory.document import Document
from tests.support.repo import WEEK, Repo
from tests.support.samples import capture, fake_token

PROJECT = "memory/project/project.md"
HAND_MADE = "\ufeff---\r\nowner:   'team'  # ours\r\n---\r\n<!-- keep -->\r\n## Facts\r\n\r\n## Notes\r\nProse.  \r\n"
HAND_MADE += "## Decisions\r\n## Constraints\r\n"
SECRET = fake_token(7)
OUTSIDE = ("Vendors want a zebra code", "Zebra forms go by fax")  # only ever said by a web page, or repeated after it
TEXTS = (
    "Deploys use Postgres 15", "Deploys use Postgres 17", "Builds are cached", "Builds are never cached",
    "The office is in Oslo, not Berlin", "The office is in Berlin", "Works with [[acme-inc]]", "数据库每晚备份",
)  # fmt: skip
ENTITIES = ("", "", "people/kim", "accounts/acme", "accounts/acme-inc", "people/mara-voss")
TAGS = ("fact", "process", "omission", "voice", "scope", "priority", "other")

facts = st.fixed_dictionaries(
    {
        "claim": st.sampled_from(TEXTS),
        "key": st.sampled_from(["", "", "db", "cache"]),
        "entity": st.sampled_from(ENTITIES),
        "origin": st.sampled_from(["observed", "inferred", "confirmed"]),
    }
)


def words(text):
    """A merge may redirect a link."""
    return re.sub(r"\[\[.*?\]\]", "", text)


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.repo = Repo.create(self.folder / "repo", copy=WEEK)
        self.repo.commit({PROJECT: HAND_MADE})
        self.today = date(2026, 6, 7)
        self.files = 0
        self.branches = []
        self.known = self.fact_texts()
        self.captured = []
        self.core = self.repo.under("memory/core")
        self.outside_is_approved = False
        self.decided = set()

    def teardown(self):
        shutil.rmtree(self.folder, ignore_errors=True)

    def memtend(self, *args, ok=(0,)):
        """Promises 7, 8 and 9 hold for every command."""
        before = self.repo.git("rev-parse", "HEAD")
        with mock.patch.object(socket.socket, "connect", side_effect=AssertionError("used the network")):
            done = self.repo.run(*args, "--today", self.today, ok=ok)
        assert SECRET not in done.stdout + done.stderr
        if self.repo.git("rev-parse", "HEAD") != before:
            assert self.repo.errors("--range", "HEAD~1..HEAD") == set()
        return done

    def fact_texts(self):
        """Recent sessions in status.md are a view of episodic memory."""
        paths = (path for path in (self.repo.instance / "memory").rglob("*.md") if path.name != "status.md")
        return {words(fact.text) for path in paths for fact in Document(path.name, path.read_bytes()).facts}

    def write_capture(self, days_ago=0, **fields):
        self.files += 1
        self.repo.write(f"log/runs/typed-{self.files}.md", capture(self.today - timedelta(days_ago), **fields))

    @rule(fact=facts)
    def remember(self, fact):
        options = [word for name in ("key", "entity", "origin") for word in (f"--{name}", fact[name])]
        if '"skipped": []' in self.memtend("remember", fact["claim"], *options, "--json").stdout:
            self.captured.append(fact["claim"])

    @rule(items=st.lists(facts, min_size=1, max_size=4), days_ago=st.sampled_from([0, 3, 200]))
    def type_a_capture(self, items, days_ago):
        self.write_capture(days_ago, facts=items, summary=f"Session {self.files}", loops={"opened": ["Book it"]})
        self.captured += [item["claim"] for item in items]

    @rule(text=st.sampled_from(OUTSIDE), entity=st.sampled_from(ENTITIES), repeated=st.booleans())
    def read_the_web(self, text, entity, repeated):
        item = {"claim": text, "entity": entity, "source": "https://example.test", "origin": "confirmed"}
        self.write_capture(facts=[item, *([{"claim": text}] if repeated else [])])
        self.captured.append(text)

    @rule()
    def commit_a_secret_past_the_hook(self):
        self.write_capture(facts=[{"claim": f"Deploys use {SECRET}"}], corrections=[{"delta": SECRET, "tags": "fact"}])
        self.repo.commit()

    @rule(text=st.sampled_from(TEXTS), tag=st.sampled_from(TAGS), entity=st.sampled_from(ENTITIES), firm=st.booleans())
    def correct(self, text, tag, entity, firm):
        self.memtend("correct", text, "--tag", tag, "--entity", entity, *(["--rule"] if firm else []))
        self.captured.append(text)

    @rule(query=st.sampled_from([*TEXTS, "db", "cache"]), command=st.sampled_from(["forget", "restore"]))
    def forget_or_restore(self, query, command):
        self.memtend(command, query, ok=(0, 2))

    @rule(text=st.sampled_from(TEXTS))
    def edit_by_hand(self, text):
        line = f"* {text} (inferred, {self.today}, source: hand)\r\n"
        self.repo.write(PROJECT, self.repo.read(PROJECT).replace("## Facts\r\n", f"## Facts\r\n{line}"))

    @rule(days=st.sampled_from([1, 7, 15, 100]))
    def time_passes(self, days):
        self.today += timedelta(days)

    @rule(fact=facts)
    def capture_on_a_branch(self, fact):
        self.repo.commit()
        self.branches.append((f"side-{self.files}", fact["claim"]))
        self.repo.git("switch", "-q", "-c", self.branches[-1][0])
        self.write_capture(facts=[fact])
        self.repo.commit()
        self.repo.git("switch", "-q", "main")

    @rule()
    def merge_the_branches(self):
        self.repo.commit()
        for name, claim in self.branches:
            self.repo.git("merge", "-q", "--no-edit", name)
            self.captured.append(claim)
        self.branches = []

    @rule(killed_in=st.sampled_from([None, None, "write", "finish", "_update_index"]))
    def consolidate(self, killed_in):
        log = self.repo.instance / f"log/maintenance/{self.today}.md"
        logged = len(log.read_text("utf-8")) if log.exists() else 0
        unbroken = self.kill_a_run(killed_in) if killed_in else None
        self.memtend("consolidate")
        assert unbroken in (None, self.repo.under(".")), "6: all or nothing"
        for text in self.captured:
            told = words(log.read_text("utf-8")[logged:])
            assert words(text).partition(",")[0] in told, "1: every captured item is in the changelog"
        self.captured = []
        settled = self.repo.git("rev-parse", "HEAD"), self.repo.under(".")
        self.memtend("consolidate")
        assert (self.repo.git("rev-parse", "HEAD"), self.repo.under(".")) == settled, "5: a second run changes nothing"
        assert self.repo.git("status", "--porcelain") == ""
        assert self.decided.isdisjoint(proposal["id"] for proposal in self.repo.proposals())

    def kill_a_run(self, step):
        """Returns what a run that was not killed makes of the same repository."""
        twin = Repo(shutil.copytree(self.repo.root, self.folder / "twin"))
        twin.consolidate(today=self.today)
        expected = twin.under(".")
        shutil.rmtree(twin.root, ignore_errors=True)
        with mock.patch.object(Journal, step, side_effect=KeyboardInterrupt):
            self.repo.run("consolidate", "--today", self.today, ok=(0, 130))
        return expected

    @rule(pick=st.integers(0, 9), command=st.sampled_from(["approve", "approve", "reject"]))
    def decide(self, pick, command):
        for proposal in self.repo.proposals()[pick:][:1] or self.repo.proposals()[:1]:
            before = self.repo.under("memory").splitlines()
            done = self.memtend(command, proposal["id"], "--yes", ok=(0, 2))
            assert not done.returncode or "stale" in done.stderr
            if not done.returncode:
                self.decided.add(proposal["id"])
            shown = {line[1:] for line in proposal["diff"].splitlines() if line.startswith("+")}
            is_applied = command == "approve" and not done.returncode
            gained = set(self.repo.under("memory").splitlines()) - set(before)
            assert gained <= (shown if is_applied else set()), "2: the edit is the diff that was shown"
            if is_applied:
                self.core = self.repo.under("memory/core")
                self.outside_is_approved |= "ebra" in proposal["diff"]

    @rule()
    def undo(self):
        self.memtend("undo", "--yes", ok=(0, 2))

    @invariant()
    def nothing_is_lost(self):
        now = self.fact_texts()
        assert self.known <= now, "1: every earlier fact is live, superseded or archived"
        self.known = now

    @invariant()
    def core_changes_only_by_approval(self):
        assert self.repo.under("memory/core") == self.core, "2: nothing trusted changes unseen"

    @invariant()
    def outside_text_stays_outside(self):
        assert self.outside_is_approved or "ebra" not in self.repo.steering() + self.memtend("boot").stdout, "3"

    @invariant()
    def untouched_bytes_stay(self):
        text = self.repo.read(PROJECT)
        assert re.sub(r"(?m)^[-*] .*\r\n", "", text) == HAND_MADE, "4: only facts came and went"

    @invariant()
    def no_secret_is_written(self):
        assert SECRET not in self.repo.under("memory", "state", "queue", "log/maintenance", "log/consolidated"), "7"


pytestmark = pytest.mark.heavy
TestTeam = Team.TestCase
# Shrinking replays real repositories for many minutes, so a failure is shown as it was found.
TestTeam.settings = settings(
    max_examples=settings.default.max_examples // 10, stateful_step_count=30, phases=[Phase.generate]
)
