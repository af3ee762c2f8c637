"""Runs every kind of recheck over a set of memory files."""

from collections.abc import Collection, Sequence

from memtend.recheck.declarations import Declarations
from memtend.recheck.history import History, Witness
from memtend.recheck.packages import stale_dependencies, stale_versions
from memtend.recheck.pages import Page, Pages
from memtend.recheck.paths import stale_paths
from memtend.recheck.scripts import stale_scripts
from memtend.recheck.stale import Stale
from memtend.recheck.symbols import stale_symbols
from memtend.recheck.written import Ages


def find_stale(files: Sequence[Page], witness: Witness, symbols_among: Collection[str] | None = None) -> list[Stale]:
    """In order of place. Where two kinds claim the same text, the one that is asked first has it."""
    pages, history = Pages(files), History(witness)
    ages = Ages(history)
    declarations = Declarations(pages, history, ages)
    by_line: dict[tuple[str, int], list[Stale]] = {}
    for stale in (
        *stale_paths(pages, history, ages),
        *stale_scripts(pages, history, ages, declarations),
        *stale_versions(pages, history, ages, declarations),
        *stale_dependencies(pages, history, ages, declarations),
        *stale_symbols(pages, history, ages, symbols_among),
    ):
        on_line = by_line.setdefault((stale.path, stale.line), [])
        if all(stale.end <= other.start or other.end <= stale.start for other in on_line):
            on_line.append(stale)
    return [stale for line in sorted(by_line) for stale in sorted(by_line[line], key=lambda stale: stale.start)]
