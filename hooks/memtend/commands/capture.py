"""The one path that every capture takes: the guards, then one new file."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property

from memtend.adapters.agents.boundary import SWITCH, is_capture_off
from memtend.adapters.store import user_memory
from memtend.adapters.store.files import write_atomically
from memtend.adapters.store.instruction_files import read_instructions
from memtend.adapters.store.spare_captures import adopt_orphans, keep_spare
from memtend.adapters.store.transaction import refuse_symlink
from memtend.adapters.store.workspace import Workspace
from memtend.capture.admission import Admission, Gatekeeper, note_of
from memtend.capture.instructions import Instructions
from memtend.capture.known import Known
from memtend.capture.result import CaptureResult
from memtend.capture.skips import Reason, Skip
from memtend.errors import MemtendError
from memtend.memory import layout
from memtend.memory.captures.capture import Capture, render_capture
from memtend.memory.captures.items import CapturedCorrection, CapturedFact, Item
from memtend.safety.outside_texts import SourceFiles, source_documents
from memtend.safety.provenance import Provenance
from memtend.safety.secrets.scanner import find_secrets
from memtend.text.names import slug
from memtend.text.path_globs import parse_globs


class Recorder:
    """Reads memory once, and keeps track of what it has captured since."""

    def __init__(self, workspace: Workspace, today: date | None = None, *, dry_run: bool = False) -> None:
        self.workspace = workspace
        self.today = workspace.today(today)
        self.dry_run = dry_run
        if not dry_run:
            adopt_orphans(workspace)
        self.snapshot = workspace.snapshot()
        self.known = Known(self.snapshot, Instructions(read_instructions(workspace)))
        self._provenance = Provenance(self.snapshot)
        self._sources = SourceFiles(source_documents(self.snapshot))

    def capture(
        self,
        items: Iterable[Item],
        *,
        trigger: str,
        agent: str = "",
        already_skipped: Sequence[Skip] = (),
        log_skips: bool = True,
        used_sources: bool = False,
        when: datetime | None = None,
        said_by: str | None = None,
    ) -> CaptureResult:
        """Without `log_skips`, what was turned down leaves no trace: it may be words from a transcript.

        Unless told otherwise, it was said now, by the person whom git knows.
        """
        require_name("agent", agent)
        if is_capture_off():
            return CaptureResult(warnings=(f"nothing was saved, since {SWITCH} is off",))
        admission = Gatekeeper(self.known, self._provenance, self._sources, agent).admit(items)
        skipped = (*admission.skipped, *already_skipped)
        outcome = CaptureResult(tuple(admission.saved), skipped)
        if self.dry_run:
            return outcome
        if logged := _for_the_log(admission, already_skipped, log_skips=log_skips):
            when = when or self.workspace.now(self.today)
            capture = Capture("session", when, logged, trigger, slug(agent), source_derived=used_sources)
            if any(map(_is_a_persons_word, logged)):
                capture = replace(capture, said_by=self._person if said_by is None else said_by)
            outcome += CaptureResult(files=(self._write(capture),))
        if candidates := [item for item in admission.saved if isinstance(item, CapturedFact) and _is_private(item)]:
            outcome += user_memory.propose(self.workspace, candidates, self.today)
        return outcome

    @cached_property
    def _person(self) -> str:
        name = self.workspace.git.user_name()
        return "" if find_secrets(name) else name

    def _write(self, capture: Capture) -> str:
        # The time puts files in order; the random part keeps clones and parallel agents apart.
        path = f"{layout.RUNS}/{capture.when:%Y-%m-%d-%H%M%S%f}-{capture.trigger}-{secrets.token_hex(4)}.md"
        refuse_symlink(self.workspace, self.snapshot, path)
        content = render_capture(capture).encode()
        write_atomically(self.workspace.folder / path, content)
        keep_spare(self.workspace, path, content)
        return self.workspace.shown(path)


def require_text(what: str, text: str) -> None:
    if not any(map(str.isalnum, text)):
        raise MemtendError(f"there is no {what}", "Give it in quotes, as one sentence.")


def require_name(what: str, name: str) -> None:
    if name and (not slug(name) or find_secrets(name)):
        raise MemtendError(f"that cannot be the name of the {what}", "Use a short name with letters or digits.")


def checked_globs(path: str | Sequence[str], entity: str) -> str:
    globs = [path] if isinstance(path, str) and path else list(path)
    if globs and entity:
        raise MemtendError("an entity's facts hold for every path", "Drop --entity or --path.")
    try:
        return parse_globs(globs)
    except ValueError as error:
        raise MemtendError(*str(error).rsplit(". ", 1)) from None


def _for_the_log(admission: Admission, already_skipped: Sequence[Skip], *, log_skips: bool) -> tuple[Item, ...]:
    """Nothing, unless consolidation has something to act on."""
    items = [item for item in (*admission.saved, *admission.echoes) if not _is_private(item)]
    if not log_skips:
        return tuple(items)
    mandates = [note_of(skip) for skip in already_skipped if skip.reason is Reason.POLICY_BELONGS_IN_DOCS]
    acted_on = (Reason.DUPLICATE, Reason.POLICY_BELONGS_IN_DOCS)
    others = [note_of(skip) for skip in (*admission.skipped, *already_skipped) if skip.reason not in acted_on]
    return (*items, *mandates, *others) if items or mandates else ()


def _is_a_persons_word(item: Item) -> bool:
    return isinstance(item, CapturedCorrection) or getattr(item, "origin", None) == "confirmed"


def _is_private(item: Item) -> bool:
    return isinstance(item, CapturedFact) and item.scope == "user"
