"""Captures the `/memtend` lines that people with write access left on pull requests."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, cached_property

from memtend.adapters.forges.forge import Comment, Forge, ForgeError
from memtend.adapters.store.instruction_files import read_instructions
from memtend.adapters.store.workspace import Workspace
from memtend.capture.admission import Gatekeeper, note_of
from memtend.capture.instructions import Instructions
from memtend.capture.known import Known
from memtend.capture.review_comments import has_command, read_commands
from memtend.capture.skips import Reason, Skip
from memtend.checks.gate import check_change
from memtend.memory import layout, ledger
from memtend.memory.captures.capture import Capture, render_capture
from memtend.memory.captures.comment_file import comment_key, comment_path, link_line
from memtend.memory.captures.items import Item
from memtend.memory.snapshot import Snapshot
from memtend.safety.outside_texts import SourceFiles, source_documents
from memtend.safety.provenance import Provenance
from memtend.text.dates import date_in
from memtend.text.lines import digest

# Longer than from one run to the next, so that a run which could not read the comments loses none.
LOOK_BACK = timedelta(days=30)
MESSAGE = "Capture what was said in review"
_EDITED = Skip(Reason.UNSUPPORTED, "Not read: the comment was edited, perhaps by someone else. Post it again")
_BLOCKED = Skip(Reason.UNSUPPORTED, "Not read: the comment's text does not pass the checks. Post it in plain words")


@dataclass(slots=True)
class Heard:
    files: dict[str, bytes] = field(default_factory=dict)  # a capture for each comment
    warnings: list[str] = field(default_factory=list)


def hear(forge: Forge, workspace: Workspace, snapshot: Snapshot, today: date) -> Heard:
    """The comments that `snapshot` has no capture of. A refusal is a warning, and the next run asks again."""
    heard = Heard()
    listener = _Listener(workspace, snapshot, today, heard)
    known = ledger.read_ledger(snapshot)
    captured = set(map(comment_key, [*known.names, *snapshot.paths_under(layout.RUNS)]))
    since = _since(known, min(today, workspace.today()))
    found: dict[str, Comment] = {}
    try:
        for comment in forge.comments_since(since, has_command):
            if not comment.is_by_machine and _key(comment) not in captured:
                found[_key(comment)] = comment
    except ForgeError as error:
        heard.warnings.append(f"not every comment was read for `/memtend` lines: {error}")
    may_write = cache(forge.may_write)
    for comment in sorted(found.values(), key=lambda comment: (comment.written, comment.id)):
        try:
            if may_write(comment.author):
                listener.capture(comment, is_edited=forge.was_edited(comment))
        except ForgeError as error:
            heard.warnings.append(f"{comment.url} was not captured: {error}")
    return heard


def _key(comment: Comment) -> str:
    """Not its address, which changes when the repository is renamed."""
    return digest(comment.kind, str(comment.pull), str(comment.id))


def _since(known: ledger.Ledger, today: date) -> datetime:
    runs = (date_in(name) for name in known.names if name.startswith(f"{ledger.RUN} "))
    last_run = max(filter(None, runs), default=today)
    return datetime.combine(min(last_run - timedelta(days=1), today - LOOK_BACK), time(), UTC)


@dataclass
class _Listener:
    workspace: Workspace
    snapshot: Snapshot
    today: date
    heard: Heard

    def capture(self, comment: Comment, *, is_edited: bool) -> None:
        """What is turned down is captured as a note, so that a changelog lists it, and only once."""
        when = comment.written.astimezone(self.workspace.now().tzinfo)
        if when.date() > self.today:
            when = datetime.combine(self.today, when.timetz())
        path = comment_path(when, _key(comment))
        items, refused = ((), [_EDITED]) if is_edited else self._admitted(comment, when.date())
        capture = Capture("session", when, items, "comment", said_by=comment.author)
        content = _file(comment, capture)
        if not is_edited and not self._passes(path, content):
            items, refused = (), [_BLOCKED]
        if not items:
            content = _file(comment, replace(capture, items=tuple(map(note_of, refused))))
        self.heard.files[path] = content
        self.heard.warnings += (f"{comment.url}: {note_of(each).text}" for each in refused if _is_a_mistake(each))

    def _admitted(self, comment: Comment, day: date) -> tuple[tuple[Item, ...], list[Skip]]:
        source = f"comment {comment.id} on pull request {comment.pull}"
        commands = read_commands(comment.body, path=comment.path, source=source, day=day)
        admission = self._gatekeeper.admit(commands.items)
        refused = [*commands.refused, *admission.skipped]
        return (*admission.saved, *admission.echoes, *_notes(refused)), refused

    def _passes(self, path: str, content: bytes) -> bool:
        """Or one comment would stop every run from now on."""
        findings = check_change(self.snapshot, self.snapshot.with_changes({path: content}), [path])
        return not any(finding.blocks for finding in findings)

    @cached_property
    def _gatekeeper(self) -> Gatekeeper:
        known = Known(self.snapshot, Instructions(read_instructions(self.workspace)))
        return Gatekeeper(known, Provenance(self.snapshot), SourceFiles(source_documents(self.snapshot)), "")


def _notes(refused: list[Skip]) -> Iterator[Item]:
    """Duplicates and team rules are among the admission's echoes already."""
    return (note_of(each) for each in refused if each.reason not in (Reason.DUPLICATE, Reason.POLICY_BELONGS_IN_DOCS))


def _is_a_mistake(refusal: Skip) -> bool:
    return refusal.reason is Reason.UNSUPPORTED


def _file(comment: Comment, capture: Capture) -> bytes:
    return f"{link_line(comment.url)}\n\n{render_capture(capture)}".encode(errors="replace")
