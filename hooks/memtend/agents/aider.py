"""Aider's `.aider.chat.history.md`: the person's lines follow `####`, Aider's own follow `>`, the model's are bare."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby

from memtend.agents.agent import Agent, ChatLog
from memtend.agents.transcripts.injected import typed_part, without_injected
from memtend.agents.transcripts.turns import Author, Turn, moment

_STARTED = re.compile(r"# aider chat started at (.+)")
# Aider ends each typed line with two spaces, which tells it from a heading in the model's answer.
_TYPED = re.compile(r"#### (.*)  ")
_PRINTED = re.compile(r">(?: (.*))?  |>")
_TALK = re.compile(r"/(?:ask|code|architect|context)\s+")
_NO_WORDS = re.compile(r"[/!]|<blank>|.*\(Y\)es/\(N\)o")
_EDITED = re.compile(r"Applied edit to (.+)")
_SCRAPED = re.compile(r"Scraping (https?://\S+?)(?:\.\.\.)?$")


def _recognises(opening: str) -> bool:
    return _STARTED.match(opening.lstrip()) is not None


def _read(lines: Iterable[str]) -> Iterator[Turn]:
    """Only a session has a time, so each turn gets that."""
    when: datetime | None = None
    answer = ""
    for pattern, matching in groupby((line.rstrip("\r\n") for line in lines), _pattern_of):
        if pattern is None:
            if text := without_injected("\n".join(matching)):
                answer = text
                yield Turn(Author.ASSISTANT, text, when=when)
            continue
        parts = [found[1] or "" for found in map(pattern.fullmatch, matching) if found]
        if pattern is _STARTED:
            when = moment(parts[-1])
        elif pattern is _PRINTED:
            yield from _events(parts, when)
        elif typed := _typed("\n".join(parts).strip(), answer):
            yield Turn(Author.PERSON, typed, when=when)


def _pattern_of(line: str) -> re.Pattern[str] | None:
    return next((pattern for pattern in (_STARTED, _TYPED, _PRINTED) if pattern.fullmatch(line)), None)


def _typed(message: str, last_answer: str) -> str:
    """In architect mode, one model's answer is handed to the next as if the person had typed it."""
    is_handed_on = "\n" in message and message.partition("\n")[0].strip() in last_answer
    talk = _TALK.match(message)
    if is_handed_on or (not talk and _NO_WORDS.match(message)):
        return ""
    return typed_part(message[talk.end() :] if talk else message)


def _events(printed: list[str], when: datetime | None) -> Iterator[Turn]:
    for line in printed:
        if edited := _EDITED.fullmatch(line):
            yield Turn(Author.EDIT, "", edited[1], when=when)
        elif scraped := _SCRAPED.match(line):
            yield Turn(Author.SOURCE, "", scraped[1], when=when)


AGENT = Agent(log=ChatLog(_recognises, _read, agent="aider"))
