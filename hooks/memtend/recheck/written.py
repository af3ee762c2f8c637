"""When a line was written. It keeps its age through light rewording, and through a rename of its file."""

import re
from collections.abc import Iterable, Iterator

from memtend.memory import layout
from memtend.recheck.history import History
from memtend.recheck.pages import Mention
from memtend.text.lines import decode

_LEAST_SHARE_OF_WORDS = 0.6
_MOST_FORERUNNERS = 10


class Ages:
    def __init__(self, history: History) -> None:
        self._history = history
        self._texts: dict[str, str] = {}
        self._forerunners: dict[int, list[str]] = {}

    def prepare(self, mentions: Iterable[Mention]) -> None:
        """Reads the old versions of their files in one go."""
        paths = {mention.page.path for mention in mentions}
        files = {file for path in paths for file in self._lineage(path)}
        self._history.load(change.before for file in files for change in self._history.changes_to(file))

    def states_of(self, path: str) -> set[int]:
        """Each state at which a line of this file may have been written."""
        history, states = self._history, set()
        for file in self._lineage(path):
            changes = history.changes_to(file)
            states |= {change.step for change in changes}
            if not changes or changes[-1].before:
                states.add(history.log.last_state)
        return states

    def written(self, mention: Mention) -> int:
        """The oldest state since which the line has named the thing without a break."""
        path = mention.page.path
        return self._written(mention, path, 0) if path in self._history.files else 0  # git knows no ignored file's age

    def _written(self, mention: Mention, path: str, state: int) -> int:
        for step, before in self._history.changes_to(path):
            if step < state or self._has_line(before, mention):
                continue
            for other in self._forerunners_of(path, step):
                if self._has_line(self._history.blob_at(other, step + 1) or "", mention):
                    return self._written(mention, other, step + 1)
            return step
        return self._history.log.last_state

    def _lineage(self, path: str) -> Iterator[str]:
        yield path
        for step, _ in self._history.changes_to(path):
            yield from self._forerunners_of(path, step)

    def _forerunners_of(self, path: str, step: int) -> list[str]:
        """If the step made this file: the documents that it changed or deleted, where the text may have come from."""
        history = self._history
        if history.blob_at(path, step + 1):
            return []
        if step not in self._forerunners:
            documents = filter(layout.is_markdown, history.changed_in(step))
            older = [other for other in documents if history.blob_at(other, step + 1)]
            deleted_first = sorted(older, key=lambda other: other in history.files)
            self._forerunners[step] = deleted_first[:_MOST_FORERUNNERS]
        return self._forerunners[step]

    def _has_line(self, blob: str, mention: Mention) -> bool:
        if blob not in self._texts:
            self._texts[blob] = decode(self._history.content(blob) or b"")
        text, line, name = self._texts[blob], mention.line, mention.text
        if name not in text:
            return False
        if line in text:
            return True
        words = _words(line)
        earlier = (_words(other) for other in text.split("\n") if name in other)
        return any(len(words & other) >= _LEAST_SHARE_OF_WORDS * len(words | other) for other in earlier)


def _words(line: str) -> set[str]:
    return set(re.findall(r"\w+", line.lower()))
