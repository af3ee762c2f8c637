"""The record of an erasure, from the instance before and after it. `purge` and `approve --staged` both write one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from memtend.checks.change import Change
from memtend.checks.kept_records import check_records_kept
from memtend.memory import layout
from memtend.memory.captures.lineage import Lineage, TracedItem
from memtend.memory.captures.reader import read_captures
from memtend.memory.document import Document
from memtend.memory.erasures import Erased, is_masked, line_key, placed_key
from memtend.memory.ledger import LedgerEntry, capture_name, read_ledger
from memtend.text.lines import digest


def erased_in(change: Change, also_gone: Iterable[str] = ()) -> Erased:
    gone = {*also_gone, *(finding.mark for finding in check_records_kept(change, with_pending=True))}
    if layout.CORRECTIONS in change.paths:
        kept = {record.id for record in change.after.corrections.records if record.lesson}
        gone |= {digest(record.id) for record in change.before.corrections.records if record.id not in kept}
    # A proposal's lines count, as a range of commits may start where memory still had them.
    for old in change.old:
        if layout.is_memory(old.path) or old.path.startswith(f"{layout.PROPOSALS}/"):
            gone.update(map(line_key, _lines_not_in(change.after.document(old.path), old)))
    left: set[str] = set()
    for new in change.new:
        if layout.is_memory(new.path):
            left.update(placed_key(new.path, line) for line in _lines_not_in(change.before.document(new.path), new))
    return Erased(frozenset(gone), frozenset(left))


def masks_a_line(change: Change) -> bool:
    """Whether the change puts a mask in place of some text."""
    for old in change.old:
        new = change.after.document(old.path)
        if new and _lines_not_in(new, old) and any(map(is_masked, _lines_not_in(old, new))):
            return True
    return False


def revives_captures(change: Change) -> bool:
    """Whether it takes items out of the ledger and keeps their captures, which the next run would take in again."""
    was, now = read_ledger(change.before), read_ledger(change.after)
    if not (forgotten := was.done - now.done):
        return False
    lineage = Lineage(change.after, was)
    logs = map(read_captures, change.after.documents_under(layout.RUNS))
    return any(each.digest in forgotten for log in logs for each in lineage.items(log.captures))


def rewritten_items(change: Change, *, with_pending: bool = False) -> Iterator[LedgerEntry]:
    """The new form of each item that was taken in, so that it does not pass for a new one."""
    ledger = read_ledger(change.before)
    lineage = Lineage(change.before, ledger)
    earlier = [each for old in filter(_is_capture, change.old) for each in lineage.items(read_captures(old).captures)]
    old_keys = {each.key for each in earlier}
    taken_keys = {each.key for each in earlier if each.digest in ledger.done}
    for new in filter(_is_capture, change.new):
        old = change.earlier(new)
        was = lineage.items(read_captures(old).captures) if old else []
        now = lineage.items(read_captures(new).captures)
        done = [each for first, each in _paired(was, now) if first.digest in ledger.done]
        done += [each for each in now if each.key in taken_keys or (with_pending and each.key not in old_keys)]
        if digests := list(dict.fromkeys(each.capture.digest_of(each.item) for each in done)):
            yield LedgerEntry(capture_name(new.path), {"": digests})


def _is_capture(document: Document) -> bool:
    return document.path.startswith(f"{layout.RUNS}/") and layout.is_markdown(document.path)


def _paired(was: Sequence[TracedItem], now: Sequence[TracedItem]) -> Iterator[tuple[TracedItem, TracedItem]]:
    """Each item with the one that stands in its place."""
    matcher = SequenceMatcher(None, [each.key for each in was], [each.key for each in now], autojunk=False)
    for _, start, stop, first, last in matcher.get_opcodes():
        yield from zip(was[start:stop], now[first:last], strict=False)


def _lines_not_in(other: Document | None, document: Document) -> list[str]:
    """With the rest of each wrapped fact that has one of them, since a fact is judged whole."""
    lines = set(Counter(document.lines) - Counter(other.lines if other else ()))
    if layout.is_memory(document.path):
        lines.update(*[fact.lines for fact in document.facts if not lines.isdisjoint(fact.lines)])
    return sorted(line for line in lines if line.strip())
