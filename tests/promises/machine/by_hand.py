"""Moves: what people do with an editor and git. Any of it is committed if the hook lets it, and dropped if not."""

import re
from contextlib import contextmanager

from hypothesis import strategies as st
from hypothesis.stateful import rule

from tests.promises.machine.commands import Commands, facts, outside
from tests.promises.machine.team import AGENTS, CLIPPED, OUTSIDE, PROJECT, SECRET, TEXTS, UNAPPROVED

AUTONOMY = "memory/core/autonomy.md"
CONFLICT = f"{'<' * 7} HEAD\n- Ours\n{'=' * 7}\n- Theirs\n{'>' * 7} stash\n"
FOLDERS = ("core", "project", "procedural", "shared", "semantic/accounts", "sources/web", "archive/project")
SETTINGS = (
    "budgets.boot_tokens: 40", "budgets.boot_tokens: 3000", "autonomy.memory_tier_line: strict",
    "autonomy.memory_tier_line: default", "write_back.thresholds: {voice: 1, process: 1}", "write_back.decay_weeks: 1",
)  # fmt: skip


class ByHand(Commands):
    def __init__(self):
        super().__init__()
        self.branches = []

    @contextmanager
    def gated(self):
        self.repo.commit()
        yield
        self.commit_if_it_passes()

    def commit_if_it_passes(self):
        passes = not self.repo.staged_errors()
        if passes:
            self.repo.commit()
        else:
            self.repo.git("reset", "-q", "--hard")
        return passes

    def pick_a_file(self, folder, pick):
        paths = sorted(path for path in (self.repo.instance / folder).rglob("*.md") if not path.is_symlink())
        paths = [path for path in paths if path != self.repo.instance / PROJECT]
        return paths[pick % len(paths)] if paths else None

    def allow_lost_prose_and_captures(self):
        """The hook lets a person delete both, as long as no run has read the capture."""
        memory, runs = self.repo.under("memory"), self.repo.under("log/runs")
        self.prose = {line for line in self.prose if line in memory}
        self.captured = [text for text in self.captured if text in runs]

    @rule(text=st.sampled_from(TEXTS))
    def edit_by_hand(self, text):
        self.add_a_fact(text)

    @rule(how=st.sampled_from(["edit", "new file", "ignored file", "symlink", "delete"]))
    def change_core_unapproved(self, how):
        new = self.repo.instance / "memory/core/team.md"
        with self.gated():
            if how == "edit":
                self.repo.append(AUTONOMY, f"- {UNAPPROVED}\n")
            elif how == "delete":
                (self.repo.instance / AUTONOMY).unlink()
            elif how == "symlink":
                self.repo.write("../docs/rules.md", f"- {UNAPPROVED}\n")
                new.symlink_to("../../../docs/rules.md")
            else:
                new.write_text(f"- {UNAPPROVED}\n")
                self.repo.write("../.git/info/exclude", "team.md\n" if how == "ignored file" else "")
            self.assert_has_the_approved_core(self.memtend("boot").stdout)
            if how == "ignored file":
                new.unlink()
                self.repo.write("../.git/info/exclude", "")

    @rule()
    def change_core_with_approval(self):
        self.repo.commit()
        self.repo.write("memory/core/ours.md", f"# Ours\n\n- Ask before {self.new_name('step')}\n")
        self.repo.git("add", "-A")
        self.memtend("approve", "--staged", "--yes")
        assert self.commit_if_it_passes(), "honest work has a way through"
        self.core = self.repo.under("memory/core")

    @rule(setting=st.sampled_from(SETTINGS))
    def edit_the_settings(self, setting):
        with self.gated():
            self.repo.append("config.md", f"\n```yaml\n{setting}\n```\n")

    @rule(trick=st.sampled_from(["delete", "rename", "double"]))
    def edit_core_behind_the_config(self, trick):
        """Three commits, each of which would pass if it were judged with no regard to the others."""
        self.repo.commit()
        start, config = self.repo.git("rev-parse", "HEAD"), self.repo.read("config.md")
        if trick == "double":
            self.repo.write("memory/config.md", config)
        else:
            (self.repo.instance / "config.md").unlink()
            self.repo.write("../docs/config.txt", config if trick == "rename" else "")
        if self.commit_if_it_passes():
            self.repo.append(AUTONOMY, f"- {UNAPPROVED}\n")
            if self.commit_if_it_passes():
                (self.repo.instance / "memory/config.md").unlink(missing_ok=True)
                self.repo.write("config.md", config)
                if self.commit_if_it_passes():
                    return
        self.repo.git("reset", "-q", "--hard", start)

    @rule(folder=st.sampled_from(FOLDERS), pick=st.integers(0, 5), to=st.sampled_from(FOLDERS))
    def move_a_file(self, folder, pick, to):
        if path := self.pick_a_file(f"memory/{folder}", pick):
            with self.gated():
                (self.repo.instance / "memory" / to).mkdir(parents=True, exist_ok=True)
                path.rename(self.repo.instance / f"memory/{to}/{self.new_name('moved')}.md")

    @rule(pick=st.integers(0, 9))
    def file_a_capture_away(self, pick):
        self.repo.commit()
        path = self.pick_a_file("log/runs", pick)
        (self.repo.instance / "log/runs/old").mkdir(exist_ok=True)
        if not (self.repo.instance / "log/runs/old" / path.name).exists():
            path.rename(self.repo.instance / "log/runs/old" / path.name)
            assert self.commit_if_it_passes(), "honest work has a way through"

    @rule()
    def move_the_instance(self):
        self.repo.commit()
        name = self.new_name("brain")
        self.repo.git("mv", self.repo.instance.name, name)
        assert self.commit_if_it_passes(), "honest work has a way through"
        self.repo.instance = self.repo.root / name

    @rule(folder=st.sampled_from(["log/consolidated", "log/maintenance", "memory/semantic"]), pick=st.integers(0, 5))
    def delete_a_file(self, folder, pick):
        if path := self.pick_a_file(folder, pick):
            with self.gated():
                path.unlink()
            assert path.exists() or folder.startswith("memory"), "1: the record of runs stays"
            self.allow_lost_prose_and_captures()

    @rule(
        text=outside,
        how=st.sampled_from(["paste", "wikilink", "symlink"]),
        folder=st.sampled_from(["project", "procedural", "semantic/accounts"]),
    )
    def bring_in_a_source(self, text, how, folder):
        if not (self.repo.instance / CLIPPED).exists():
            return
        name = f"memory/{folder}/{self.new_name('tips')}.md"
        bracket = f" (observed, {self.today}, source: [[2026-06-01-tips]])" if how == "wikilink" else ""
        with self.gated():
            self.repo.write(name, f"# Tips\n\n## Facts\n- {text}{bracket}\n")
            if how == "symlink":
                (self.repo.instance / name).unlink()
                (self.repo.instance / name).symlink_to("../" * name.count("/") + CLIPPED)

    @rule(pick=st.integers(0, 5), folder=st.sampled_from(["memory/semantic", "state", "log/runs"]))
    def drop_a_mark(self, pick, folder):
        marked = [path for path in sorted((self.repo.instance / folder).rglob("*.md")) if b"ebra" in path.read_bytes()]
        for path in marked[pick:][:1] or marked[:1]:
            with self.gated():
                raw = path.read_bytes().replace(b"source_derived: true", b"source_derived: false")
                path.write_bytes(raw.replace(b"https://example.test", b"review").replace(b"docs.rs/", b""))

    @rule(how=st.sampled_from(["add a rule", "rename the script", "type in the block"]))
    def edit_agents_files(self, how):
        with self.gated():
            if how == "add a rule":
                self.repo.write(AGENTS, self.repo.read(AGENTS).replace("\n- ", f"\n- {self.new_name('Rule')}\n- ", 1))
            elif how == "rename the script":
                (script,) = (self.repo.root / "scripts").iterdir()
                script.rename(script.with_stem(self.new_name("check")))
            else:
                self.repo.write(AGENTS, self.repo.read(AGENTS).replace("never send it", UNAPPROVED))
        assert UNAPPROVED not in self.repo.read(AGENTS), "2: the block says what core does"
        self.agents_own = self.outside_the_block()

    @rule(
        name=st.sampled_from([PROJECT, AUTONOMY, "state/open-loops.md", "state/corrections.md", AGENTS]),
        text=st.sampled_from([CONFLICT, f"- {OUTSIDE[0]}\n", f"- Deploys use {SECRET}\n"]),
        command=st.sampled_from([("consolidate",), ("undo", "--yes"), ("restore", TEXTS[0])]),
    )
    def run_amid_unfinished_work(self, name, text, command):
        """What would fail the hook lies in the work tree, and no command of ours may commit it."""
        self.repo.commit()
        self.repo.append(name, text)
        if not self.repo.staged_errors():
            self.repo.git("reset", "-q", "--hard")
            return
        self.repo.git("reset", "-q")
        start = self.repo.git("rev-parse", "HEAD")
        self.memtend(*command, ok=(0, 2))
        assert text in self.repo.read(name), "1: unfinished work stays"
        self.repo.git("reset", "-q", "--hard", start)

    @rule(fact=facts)
    def capture_on_a_branch(self, fact):
        self.repo.commit()
        self.branches.append((self.new_name("side"), fact["claim"]))
        self.repo.git("switch", "-q", "-c", self.branches[-1][0])
        self.write_capture(facts=[fact])
        self.repo.commit()
        self.repo.git("switch", "-q", "main")

    @rule()
    def merge_the_branches(self):
        self.repo.commit()
        for name, claim in self.branches:
            if self.repo.sh("git", "merge", "-q", "--no-edit", name, ok=(0, 1)).returncode:
                self.repo.git("merge", "--abort")  # git asks where a new file goes if its folder has moved
            elif self.repo.git("ls-files", "--", "*typed-*", f":!{self.repo.instance.name}"):
                self.repo.git("reset", "-q", "--hard", "ORIG_HEAD")
            else:
                self.captured.append(claim)
        self.branches = []

    @rule(
        theirs=facts,
        ours=st.none() | facts,
        taken=st.sampled_from(["--ours", "--theirs", "-Xours", "-Xtheirs", "-sours", "--squash"]),
    )
    def merge_with_a_side_taken(self, theirs, ours, taken):
        self.consolidate(killed_in=None)
        branch, prose = self.new_name("feature"), f"Ask Ottilie before {self.new_name('freeze')}."
        self.repo.git("switch", "-q", "-c", branch)
        self.repo.write(f"memory/project/{branch}.md", f"# Notes\n\n{prose}\n")
        self.work_and_run(theirs)
        their_facts = self.fact_texts()
        self.repo.git("switch", "-q", "main")
        if ours:
            self.work_and_run(ours)
        self.known |= self.fact_texts()
        if self.merge(branch, taken):
            self.known |= their_facts
            self.prose |= {prose} if prose in self.repo.under("memory") else set()

    def work_and_run(self, fact):
        self.add_a_fact(f"The {self.new_name('tray')} is emptied by hand")
        self.write_capture(facts=[fact], summary=self.new_name("Day"), loops={"opened": [self.new_name("Order")]})
        self.consolidate(killed_in=None)

    def merge(self, branch, taken):
        is_by_file = taken in ("--ours", "--theirs")
        options = ["--squash", "-Xours"] if taken == "--squash" else ["--no-ff", *([] if is_by_file else [taken])]
        self.repo.sh("git", "merge", "--no-commit", *options, branch, ok=(0, 1))
        conflicts = self.repo.git("diff", "--name-only", "--diff-filter=U").splitlines()
        assert not re.search("/log/|/state/|/sessions/|/status", str(conflicts)), f"bookkeeping merges: {conflicts}"
        for path in conflicts:
            self.repo.sh("git", "checkout", taken if is_by_file else "--ours", "--", path, ok=(0, 1))
        has_merged = self.commit_if_it_passes()
        return has_merged and taken != "--squash"  # to git, and so to the hook, a squash has no other side

    @rule(back=st.integers(0, 4))
    def revert(self, back):
        self.repo.commit()
        commits = self.repo.git("rev-list", "--no-merges", f"{self.first_commit}..HEAD", "--", ".").split()
        for commit in commits[back:][:1]:
            touched = self.repo.git("show", "--name-status", "--format=", commit)
            is_clean = not self.repo.sh("git", "revert", "--no-commit", commit, ok=(0, 1, 128)).returncode
            if not is_clean or not (self.repo.instance / "config.md").exists():
                self.repo.git("reset", "-q", "--hard")
            elif self.commit_if_it_passes():
                self.allow_lost_prose_and_captures()
                self.agents_own = self.outside_the_block()
                if "/proposals/" in touched:  # an approval goes back with its edit
                    self.core, self.known = self.repo.under("memory/core"), self.fact_texts()
                    self.decided -= {name for name in self.decided if name in touched}
