"""What AGENTS.md and its kin already say. An agent loads them anyway, so memory need not repeat them."""

from collections.abc import Iterator, Mapping

from memtend.text.sentences import prose_lines, split_line
from memtend.text.words import normalized_tokens


class Instructions:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._paths = {normalized_tokens(said): path for path, text in texts.items() for said in _statements_in(text)}

    def stating(self, text: str) -> str | None:
        """The file that says this."""
        return self._paths.get(normalized_tokens(text))


def _statements_in(text: str) -> Iterator[str]:
    for line in prose_lines(text):
        sentences = split_line(line)
        yield from (*sentences, " ".join(sentences))
