"""The files that have a reader of their own. Each reader is imported only when its file is checked."""

from collections.abc import Iterable, Iterator

from memtend.memory import layout
from memtend.memory.config.mark import is_config
from memtend.memory.document import Document
from memtend.memory.faults import Fault

_NOT_A_CONFIG = ("without `type: config`, this folder is no longer an instance", "Put the line back in the header.")
_NO_LESSON = ("this correction has no lesson", "Add a `delta`: what to do next time.")
_PLACEHOLDER = ("this correction's entity is a placeholder", "Name the entity, or remove the line.")


def record_faults(document: Document) -> Iterator[tuple[str, Iterable[Fault]]]:
    """The kind of record that the file holds, if any, and its faults."""
    path = document.path
    if path == layout.CONFIG:
        from memtend.memory.config.reader import read_config

        yield "config", read_config(document)[1] if is_config(document) else [Fault(1, *_NOT_A_CONFIG)]
    elif path == layout.CORRECTIONS:
        yield "correction", _correction_faults(document)
    elif path in layout.TABLES:
        from memtend.memory.state.tables import read_state

        yield "table", read_state(document).faults
    elif path.startswith(f"{layout.RUNS}/"):
        yield "capture", _capture_faults(document)
    elif path.startswith(f"{layout.PROPOSALS}/") and not document.header.fault:
        from memtend.memory.proposals import read_queue

        yield "proposal", read_queue([document]).faults


def _correction_faults(document: Document) -> Iterator[Fault]:
    from memtend.memory.state.corrections import read_corrections

    log = read_corrections(document)
    yield from log.faults
    for record in log.records:
        if record.status == "open" and not record.lesson:
            yield Fault(record.line, *_NO_LESSON, is_warning=True)
        if record.status == "open" and record.has_placeholder_entity:
            yield Fault(record.line, *_PLACEHOLDER, is_warning=True)


def _capture_faults(document: Document) -> Iterator[Fault]:
    from memtend.memory.captures.items import CapturedCorrection
    from memtend.memory.captures.reader import read_captures
    from memtend.memory.state.corrections import is_placeholder

    log = read_captures(document)
    yield from log.faults
    for capture in log.captures:
        for item in capture.items:
            if not isinstance(item, CapturedCorrection):
                continue
            if not (item.delta or item.what_you_wanted or item.new_value):
                yield Fault(capture.line, *_NO_LESSON, is_warning=True)
            if item.entity and is_placeholder(item.entity):
                yield Fault(capture.line, *_PLACEHOLDER, is_warning=True)
