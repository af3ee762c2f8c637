"""Reads blobs as a stream, so that a huge one is never held in memory."""

import subprocess
from collections.abc import Sequence
from typing import IO

from memtend.adapters.git.repository import Git, complaint
from memtend.errors import MemtendError
from memtend.text.lines import MAX_FILE_BYTES

_BATCH = 60  # ids that fit any system's pipe, so that writing them never waits for our reading


def capped_blobs(git: Git, blobs: Sequence[str]) -> list[bytes]:
    """Each blob, or just enough of it to show that it is over the size limit. A missing one is empty."""
    contents: list[bytes] = []
    while len(contents) < len(blobs):
        contents += _until_one_is_too_large(git, blobs[len(contents) :])
    return contents


def _until_one_is_too_large(git: Git, blobs: Sequence[str]) -> list[bytes]:
    """Git ends when its pipes close, with the rest of that blob unread."""
    contents: list[bytes] = []
    command, pipe = ["git", "cat-file", "--batch"], subprocess.PIPE
    with subprocess.Popen(command, cwd=git.root, env=git.environment, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        assert process.stdin and process.stdout and process.stderr
        for index in range(len(blobs)):
            if index % _BATCH == 0:
                process.stdin.write("".join(f"{blob}\n" for blob in blobs[index : index + _BATCH]).encode())
                process.stdin.flush()
            content = _next_blob(process.stdout)
            if content is None:
                said = complaint(subprocess.CompletedProcess(command, process.wait(), b"", process.stderr.read()))
                raise MemtendError(f"`git cat-file` failed: {said}", "Put that right and run it again.")
            contents.append(content)
            if len(content) > MAX_FILE_BYTES:
                break
    return contents


def _next_blob(output: IO[bytes]) -> bytes | None:
    """None when git stopped short."""
    header = output.readline()
    size = header.rpartition(b" ")[2].strip()
    if not size.isdigit():
        return b"" if header else None
    content = output.read(min(int(size), MAX_FILE_BYTES + 1))
    is_whole = len(content) > MAX_FILE_BYTES or output.read(1) == b"\n"
    return content if is_whole else None
