"""What an agent already has from a block, and need not be given again."""

from memtend.agents.table import ROWS
from memtend.checks.load_limits import first_line_unread
from memtend.memory.includes import LinkedFiles
from memtend.memory.published import blocks_in, words_of
from memtend.publishing.places import loaded_by


def given_by_blocks(agent: str, tree: LinkedFiles, *, in_subfolder: bool) -> set[str]:
    """The `words_of` each line, as far down each file as the agent reads."""
    given: set[str] = set()
    for document in tree.files.documents_at(loaded_by(agent, tree, in_subfolder=in_subfolder)):
        cut = first_line_unread(document, ROWS[agent])
        stop = cut - 1 if cut else len(document.lines)
        for block in blocks_in(document):
            lines = document.lines[block.start : min(block.stop, stop)]
            given.update(words_of(line) for line in lines if line.lstrip().startswith(("- ", "* ")))
    return given
