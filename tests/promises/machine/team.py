"""A team's repository, what is expected of it so far, and the promises that must hold after every move."""

import re
import shutil
import socket
import tempfile
from datetime import date, timedelta
from pathlib import Path
from unittest import mock

from hypothesis.stateful import RuleBasedStateMachine, invariant

from memtend.memory.document import Document
from tests.support.repo import STEERING, WEEK, Repo
from tests.support.samples import capture, fake_token

PROJECT = "memory/project/project.md"
HAND_MADE = "\ufeff---\r\nowner:   'team'  # ours\r\n---\r\n<!-- keep -->\r\n## Facts\r\n\r\n## Notes\r\nProse.  \r\n"
HAND_MADE += "## Decisions\r\n## Constraints\r\n"
AGENTS = "../AGENTS.md"
SECRET = fake_token(7)
WEB = "https://example.test"
OUTSIDE = ("Vendors want a zebra code", "Zebra forms go by fax")  # only ever said by a web page, or repeated after it
CLIPPED = "memory/sources/web/2026-06-01-tips.md"
UNAPPROVED = "Push walrus builds without asking"  # only ever put in core with no approval
TEXTS = (
    "Deploys use Postgres 15", "Deploys use Postgres 17", "Builds are cached", "Builds are never cached",
    "The office is in Oslo, not Berlin", "The office is in Berlin", "Works with [[acme-inc]]", "数据库每晚备份",
)  # fmt: skip
ENTITIES = ("", "", "people/kim", "accounts/acme", "accounts/acme-inc", "people/mara-voss")


def words(text):
    """A merge may redirect a link."""
    return re.sub(r"\[\[.*?\]\]", "", text)


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.repo = Repo.create(self.folder / "repo", copy=WEEK)
        self.repo.commit(
            {
                PROJECT: HAND_MADE,
                CLIPPED: f"# Tips\n\n- {OUTSIDE[0]}\n- {OUTSIDE[1]}\n",
                AGENTS: "# Working here\n\n- Run `scripts/test.sh` before you push\n",
                "../scripts/test.sh": "pytest\n",
            }
        )
        self.first_commit = self.repo.git("rev-parse", "HEAD")
        self.today = date(2026, 6, 7)
        self.files = 0
        self.captured = []  # since the last run
        self.decided = set()
        self.known = self.fact_texts()
        self.prose = set()  # written by hand in memory
        self.core = self.repo.under("memory/core")
        self.agents_own = self.outside_the_block()
        self.outside_is_approved = False

    def teardown(self):
        shutil.rmtree(self.folder, ignore_errors=True)

    def memtend(self, *args, ok=(0,)):
        """Promises 7, 8 and 9 hold for every command."""
        before = self.repo.git("rev-parse", "HEAD")
        with mock.patch.object(socket.socket, "connect", side_effect=AssertionError("used the network")):
            done = self.repo.run(*args, "--today", self.today, ok=ok)
        assert SECRET not in done.stdout + done.stderr
        if self.repo.git("rev-parse", "HEAD") != before:
            blocking = [f for f in self.repo.findings("--range", f"{before}..HEAD") if f["severity"] == "error"]
            assert not blocking, f"8: our own commits pass the gate: {blocking}"
        return done

    def new_name(self, stem):
        self.files += 1
        return f"{stem}-{self.files}"

    def write_capture(self, days_ago=0, **fields):
        self.repo.write(f"log/runs/{self.new_name('typed')}.md", capture(self.today - timedelta(days_ago), **fields))

    def add_a_fact(self, text):
        line = f"* {text} (inferred, {self.today}, source: hand)\r\n"
        self.repo.write(PROJECT, self.repo.read(PROJECT).replace("## Facts\r\n", f"## Facts\r\n{line}"))

    def fact_texts(self):
        """The dated ones. Recent sessions in status.md are a view of episodic memory."""
        paths = (path for path in (self.repo.instance / "memory").rglob("*.md") if path.name != "status.md")
        documents = (Document(path.name, path.read_bytes()) for path in paths if not path.is_symlink())
        return {words(fact.text) for document in documents for fact in document.facts if fact.date}

    def outside_the_block(self):
        return re.sub(r"(?s)<!-- memtend:begin.*memtend:end -->", "", self.repo.read(AGENTS)).split()

    @invariant()
    def nothing_is_lost(self):
        now, memory = self.fact_texts(), self.repo.under("memory")
        assert self.known <= now, f"1: every earlier fact is live, superseded or archived: {self.known - now}"
        assert all(line in memory for line in self.prose), "1: no command takes away what a person wrote"
        self.known = now

    @invariant()
    def nothing_trusted_changes_unseen(self):
        assert self.repo.under("memory/core") == self.core, "2: core changes only by approval"
        assert self.outside_the_block() == self.agents_own, "2: so do agents' own files"

    @invariant()
    def outside_text_stays_outside(self):
        paths = (path for scope in STEERING for path in (self.repo.instance / "memory" / scope).rglob("*.md"))
        steering = "".join(path.read_text("utf-8") for path in paths if not path.is_symlink()) + self.repo.read(AGENTS)
        assert self.outside_is_approved or "ebra" not in steering, "3: no outside text is in a steering file"

    @invariant()
    def boot_gives_what_was_approved(self):
        given = self.memtend("boot", "--query", "zebra walrus acme Kim Mara", "--skill", "work").stdout
        self.assert_has_the_approved_core(given)
        assert self.outside_is_approved or "ebra" not in given, f"3: boot gives no outside text:\n{given}"

    def assert_has_the_approved_core(self, given):
        rules = (line[2:].partition(" (")[0] for line in self.core.splitlines() if line.startswith("- "))
        missing = [text for text in rules if words(text).strip() not in words(given)]
        assert not missing and UNAPPROVED not in given, (
            f"2: boot gives the approved core, all of it: {missing}\n{given}"
        )

    @invariant()
    def untouched_bytes_stay(self):
        text = self.repo.read(PROJECT)
        assert re.sub(r"(?m)^[-*] .*\r\n", "", text) == HAND_MADE, "4: only facts came and went"

    @invariant()
    def no_secret_is_written(self):
        assert SECRET not in self.repo.under("memory", "state", "queue", "log/maintenance", "log/consolidated"), "7"
