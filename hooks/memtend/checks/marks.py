"""What memory is made from keeps its mark: a correction, a capture, and a source that lines cite by name."""

from collections.abc import Iterable, Iterator

from memtend.checks.change import Change
from memtend.checks.finding import Finding, shortened
from memtend.memory import layout
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.snapshot import Snapshot
from memtend.safety.citations import name_of
from memtend.safety.outside_texts import Texts
from memtend.safety.provenance import Prose, Provenance, statement_of

_RULE = "policy/origin-raised"
_KEEP = "Put its source back, or add `source_derived: true`."


def check_marks_kept(change: Change) -> Iterator[Finding]:
    yield from _check_corrections(change)
    yield from _check_captures(change)
    yield from _check_cited_sources(change)


def _check_corrections(change: Change) -> Iterator[Finding]:
    if layout.CORRECTIONS not in change.paths:
        return
    before, after = Provenance(change.before), Provenance(change.after)
    earlier = {record.id: record for record in change.before.corrections.records}
    for record in change.after.corrections.records:
        old = earlier.get(record.id)
        if old and old.lines != record.lines and before.is_source_derived(old) and not after.is_source_derived(record):
            message = f"the correction {shortened(record.id)} loses the mark of its outside source"
            remedy = f"{_KEEP} To make the lesson your own, use `memtend correct`."
            yield Finding(_RULE, "error", layout.CORRECTIONS, record.line, message, remedy, message)


def _check_captures(change: Change) -> Iterator[Finding]:
    was = list(_statements(change.old, change.before))
    outside = {text for text, is_outside, _, _ in was if is_outside}
    if not outside:
        return
    now = list(_statements(change.new, change.after))
    unmarked = Texts(outside - {text for text, is_outside, _, _ in now if is_outside}, fewest_words=1)
    own = {text for text, is_outside, _, _ in was if not is_outside}
    for text, is_outside, path, line in now:
        if not is_outside and text not in own and (unmarked.is_copied_in(text) or unmarked.is_reworded_in(text)):
            message = f'a captured item loses the mark of its outside source: "{shortened(text)}"'
            remedy = f"{_KEEP} To confirm it, use `memtend remember TEXT --origin confirmed`."
            yield Finding(_RULE, "error", path, line, message, remedy, message)


def _statements(documents: Iterable[Document], snapshot: Snapshot) -> Iterator[tuple[str, bool, str, int]]:
    """Each captured item's text, whether it is source-derived, and its capture's file and line."""
    provenance = Provenance(snapshot)
    for run in (document for document in documents if document.path.startswith(f"{layout.RUNS}/")):
        from memtend.memory.captures.reader import read_captures  # most commits change no capture

        for capture in read_captures(run).captures:
            for item in filter(statement_of, capture.items):
                yield statement_of(item), provenance.of_item(item, capture), run.path, capture.line


def _check_cited_sources(change: Change) -> Iterator[Finding]:
    """A line whose only mark is a link to a source would be trusted once that source is gone."""
    gone = [old.path for old in change.old if layout.scope_of(old.path) == "sources" and old.path not in change.after]
    if not gone:
        return
    before, after = Provenance(change.before), Provenance(change.after)
    gone = [path for path in gone if not after.citations.is_cited_source(name_of(path))]
    loaded = change.after.documents_in(*sorted(layout.STEERING), "semantic") if gone else ()
    for document in (document for document in loaded if document.path in change.before):
        lines: list[Prose | Fact] = [Prose(document.path), *document.facts]
        freed = (line for line in lines if before.is_source_derived(line) and not after.is_source_derived(line))
        if any(not before.may_steer(line) for line in freed):
            message = f"{document.path} cites a source that goes, and would no longer count as source-derived"
            remedy = "Add `source_derived: true` to what cites it, or stage it and run `memtend approve --staged`."
            yield from (Finding(_RULE, "error", path, 1, message, remedy, message) for path in gone)
            return
