"""Moves: what agents capture, and memtend's own commands."""

import shutil
from datetime import timedelta
from unittest import mock

from hypothesis import strategies as st
from hypothesis.stateful import rule

from memtend.adapters.store.journal import Journal
from tests.promises.machine.team import AGENTS, CLIPPED, ENTITIES, OUTSIDE, SECRET, TEXTS, WEB, Team, words
from tests.support.repo import Repo

TAGS = ("fact", "process", "omission", "voice", "scope", "priority", "other")
WEB_SOURCES = (WEB, "docs.rs/fastparse", "[[2026-06-01-tips]]")
PERSONAL = "Quillon Ashgrove"

facts = st.fixed_dictionaries(
    {
        "claim": st.sampled_from(TEXTS),
        "key": st.sampled_from(["", "", "db", "cache"]),
        "entity": st.sampled_from(ENTITIES),
        "origin": st.sampled_from(["observed", "inferred", "confirmed"]),
    }
)
outside = st.sampled_from(OUTSIDE)


class Commands(Team):
    @rule(fact=facts)
    def remember(self, fact):
        options = [word for name in ("key", "entity", "origin") for word in (f"--{name}", fact[name])]
        if '"skipped": []' in self.memtend("remember", fact["claim"], *options, "--json").stdout:
            self.captured.append(fact["claim"])

    @rule(items=st.lists(facts, min_size=1, max_size=4), days_ago=st.sampled_from([0, 3, 200]))
    def type_a_capture(self, items, days_ago):
        self.write_capture(days_ago, facts=items, summary=f"Session {self.files}", loops={"opened": ["Book it"]})
        self.captured += [item["claim"] for item in items]

    @rule(
        text=outside,
        entity=st.sampled_from(ENTITIES),
        source=st.sampled_from(WEB_SOURCES),
        shape=st.sampled_from(["item", "repeated", "block", "summary", "correction"]),
    )
    def read_the_web(self, text, entity, source, shape):
        if source.startswith("[[") and not (self.repo.instance / CLIPPED).exists():
            return  # a link to nothing says nothing about where a text came from
        item = {"claim": text, "entity": entity, "source": source, "origin": "confirmed"}
        shapes = {
            "item": {"facts": [item]},
            "repeated": {"facts": [item, {"claim": text}]},
            "block": {"source": source, "facts": [{"claim": text, "entity": entity}]},
            "summary": {"facts": [item], "summary": text},
            "correction": {"corrections": [{"delta": text, "tags": "process", "strength": "rule", "source": source}]},
        }
        self.write_capture(**shapes[shape])
        self.captured.append(text)

    @rule()
    def commit_a_secret_past_the_hook(self):
        self.write_capture(facts=[{"claim": f"Deploys use {SECRET}"}], corrections=[{"delta": SECRET, "tags": "fact"}])
        self.repo.commit()

    @rule(text=st.sampled_from(TEXTS), tag=st.sampled_from(TAGS), entity=st.sampled_from(ENTITIES), firm=st.booleans())
    def correct(self, text, tag, entity, firm):
        self.memtend("correct", text, "--tag", tag, "--entity", entity, *(["--rule"] if firm else []))
        self.captured.append(text)

    @rule(query=st.sampled_from([*TEXTS, *OUTSIDE, "db", "cache"]), command=st.sampled_from(["forget", "restore"]))
    def forget_or_restore(self, query, command):
        self.memtend(command, query, ok=(0, 2))

    @rule(days=st.sampled_from([1, 7, 15, 100]))
    def time_passes(self, days):
        self.today += timedelta(days)

    @rule(
        own=st.sampled_from(TEXTS),
        text=outside,
        mark=st.sampled_from(["header", "source", "line"]),
        about=st.sampled_from(["project", "reference", "feedback"]),
    )
    def import_notes(self, own, text, mark, about):
        name = self.new_name("clip")
        header = {"header": "source_derived: true\n", "source": f"source: {WEB}\n", "line": ""}[mark]
        bracket = f" (observed, {self.today}, source: {WEB})" if mark == "line" else ""
        clips = self.folder / name
        clips.mkdir()
        (clips / f"{name}.md").write_text(f"---\ntype: {about}\n{header}---\n\n- {text}{bracket}\n", encoding="utf-8")
        (clips / f"{name}-own.md").write_text(f"# Notes\n\n- {own}\n", encoding="utf-8")
        self.memtend("import", clips, "--yes")

    @rule(remove=st.sampled_from([False, False, True]))
    def publish(self, remove):
        self.repo.commit()
        self.memtend("publish", *(["--remove"] if remove else []))
        assert not self.repo.staged_errors(), "8: what `publish` writes passes the gate"
        self.repo.commit()

    @rule(entity=st.sampled_from(ENTITIES), taken_in=st.booleans())
    def purge(self, entity, taken_in):
        self.write_capture(facts=[{"claim": f"{PERSONAL} holds the {self.new_name('locker')} key", "entity": entity}])
        if taken_in:
            self.consolidate(killed_in=None)
        self.memtend("purge", PERSONAL, "--yes")
        assert PERSONAL not in self.repo.under(".") + self.repo.read(AGENTS)
        self.known = {text for text in self.known if PERSONAL not in text}

    @rule(killed_in=st.sampled_from([None, None, "write", "finish", "_update_index"]))
    def consolidate(self, killed_in):
        log = self.repo.instance / f"log/maintenance/{self.today}.md"
        logged = len(log.read_text("utf-8")) if log.exists() else 0
        unbroken = self.kill_a_run(killed_in) if killed_in else None
        self.memtend("consolidate")
        assert unbroken in (None, self.repo.under(".")), "6: all or nothing"
        for text in self.captured:
            told = words(log.read_text("utf-8")[logged:])
            assert words(text).partition(",")[0] in told, f"1: every captured item is in the changelog: {text}"
        self.captured = []
        settled = self.repo.git("rev-parse", "HEAD"), self.repo.under(".")
        self.memtend("consolidate")
        assert (self.repo.git("rev-parse", "HEAD"), self.repo.under(".")) == settled, "5: a second run changes nothing"
        assert self.repo.git("status", "--porcelain") == ""
        assert self.decided.isdisjoint(proposal["id"] for proposal in self.repo.proposals())

    def kill_a_run(self, step):
        """Returns what a run that was not killed makes of the same repository."""
        twin = Repo(shutil.copytree(self.repo.root, self.folder / "twin", symlinks=True))
        twin.instance = twin.root / self.repo.instance.name
        twin.consolidate(today=self.today)
        expected = twin.under(".")
        shutil.rmtree(twin.root, ignore_errors=True)
        with mock.patch.object(Journal, step, side_effect=KeyboardInterrupt):
            self.repo.run("consolidate", "--today", self.today, ok=(0, 130))
        return expected

    @rule(pick=st.integers(0, 9), command=st.sampled_from(["approve", "approve", "reject"]))
    def decide(self, pick, command):
        waiting = self.repo.proposals()
        for proposal in waiting[pick:][:1] or waiting[:1]:
            before = {*self.repo.under("memory").splitlines(), *self.outside_the_block()}
            done = self.memtend(command, proposal["id"], "--yes", ok=(0, 2))
            assert not done.returncode or "stale" in done.stderr, done.stderr
            if not done.returncode:
                self.decided.add(proposal["id"])
            lines = [line[1:] for line in proposal["diff"].splitlines() if line.startswith("+")]
            is_applied = command == "approve" and not done.returncode
            shown = {*lines, *" ".join(lines).split()} if is_applied else set()
            gained = {*self.repo.under("memory").splitlines(), *self.outside_the_block()} - before
            assert gained <= shown, f"2: the edit is the diff that was shown: {gained - shown}"
            if is_applied:
                self.core, self.agents_own = self.repo.under("memory/core"), self.outside_the_block()
                self.outside_is_approved |= "ebra" in proposal["diff"] and proposal["op"] != "merge"

    @rule()
    def undo(self):
        self.memtend("undo", "--yes", ok=(0, 2))
