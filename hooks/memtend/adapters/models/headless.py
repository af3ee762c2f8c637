"""Put one question to an installed coding agent, outside any repository."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtend.adapters.models.agent_programs import PROGRAMS, Command, Printed, Start
from memtend.adapters.private_files import state_file
from memtend.agents.table import ROWS
from memtend.capture.extraction.prompts import Question
from memtend.capture.skips import Reason
from memtend.memory.config.settings import AgentName, Endpoint
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.lines import one_line, output_text

_LARGEST_OUTPUT = 20_000_000
# Claude Code and Gemini CLI send along any file that a prompt names as @PATH, even when they have no tools.
_INERT_AT = "\N{FULLWIDTH COMMERCIAL AT}"
# What ties a process to the repository, the editor or the session whose end hook started us.
_INHERITED = re.compile(r"GIT_.*|OLDPWD|CLAUDECODE|CLAUDE_CODE_SSE_PORT|GEMINI_CLI_IDE_.*|(CLAUDE|GEMINI)_PROJECT_DIR")
_LOGGED_OUT = re.compile(r"(?i)\blog(ged)? ?(in|out)\b|\bauth(entic|\b)|unauthori[sz]ed|\b401\b|(\b|_)(api.)?key\b")
_AT_LIMIT = re.compile(r"(?i)\b429\b|quota|(rate|usage|hit your( \w+)?).limit|credit balance")


class NoAnswer(Exception):
    def __init__(self, cause: str, remedy: str, *, reason: Reason | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.reason = reason


def find_program(agent: AgentName) -> str | None:
    """A relative entry of PATH would find a file of the repository."""
    found = shutil.which(agent)
    return found if found and Path(found).is_absolute() else None


def ask_agent(agent: AgentName, endpoint: Endpoint, question: Question) -> Printed:
    """Raises NoAnswer, or subprocess.TimeoutExpired."""
    path = find_program(agent)
    if path is None:
        remedy = "Install it, or take the endpoint out of config.md."
        raise NoAnswer(f"needs {ROWS[agent].title}, and `{agent}` is not on PATH", remedy)
    # Not the shared temporary folder: agents read settings from the folders above, where anyone can write.
    folder = state_file("memtend-reader").resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
            run = _Run(agent, path, folder, Path(scratch), time.monotonic() + endpoint.timeout_seconds)
            return run.ask(question, endpoint.model)
    except OSError as error:
        raise NoAnswer(f"could not run {path} ({error.strerror})", f"Check that `{agent}` starts.") from None
    finally:
        for leftover in PROGRAMS[agent].leftovers(folder):
            with suppress(OSError):
                leftover.unlink()


@dataclass(frozen=True, slots=True)
class _Run:
    agent: AgentName
    path: str
    folder: Path
    scratch: Path
    deadline: float

    def ask(self, question: Question, model: str) -> Printed:
        program = PROGRAMS[self.agent]
        instructions = self.scratch / "instructions.md"
        schema = f"Answer with one JSON object that fits this schema, and nothing else:\n{json.dumps(question.schema)}"
        instructions.write_text(f"{question.instructions}\n\n{schema}\n", encoding="utf-8")
        try:
            command = program.command(Start(self.folder, instructions, self._output_of))
        except ValueError:
            raise NoAnswer(f"could not switch off the tools of `{self.agent}`", "Update it.") from None
        arguments = [*command.arguments, *([f"--model={model}"] if model else [])]
        # The first word keeps the material from being taken for a slash command.
        prompt = f"MATERIAL\n{question.material.replace('@', _INERT_AT)}\n"
        printed = program.read(self._finish(Command(arguments, command.variables), prompt))
        if printed.error:
            raise self._refusal(printed.error)
        return Printed(re.sub(rf"(?i){_INERT_AT}|\\uff20", "@", printed.answer), tokens=printed.tokens)

    def _output_of(self, arguments: Sequence[str]) -> str:
        return self._finish(Command(arguments), "")

    def _finish(self, command: Command, prompt: str) -> str:
        """Files, not pipes: a process that the agent leaves behind would hold a pipe open."""
        given, out, err = (self.scratch / name for name in ("in", "out", "err"))
        given.write_bytes(prompt.encode(errors="replace"))
        variables = {name: value for name, value in os.environ.items() if not _INHERITED.fullmatch(name)}
        variables |= {**command.variables, "PWD": str(self.folder), "MEMTEND_CAPTURE": "0", "NO_COLOR": "1"}
        with given.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
            words = [self.path, *command.arguments]
            process = subprocess.Popen(
                words, cwd=self.folder, env=variables, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
            )
        try:
            process.wait(self.deadline - time.monotonic())
        finally:
            _end(process)
        output, complaints = _text_of(out), _text_of(err)
        if process.returncode:
            errors = (PROGRAMS[self.agent].read(text).error for text in (output, complaints))
            lines = complaints.strip().splitlines() or [f"exit code {process.returncode}"]
            named = (line for line in lines if "error" in line.lower())
            raise self._refusal(next(filter(None, errors), "") or next(named, lines[-1]))
        return output

    def _refusal(self, error: str) -> NoAnswer:
        title, said = ROWS[self.agent].title, one_line(mask_secrets(error[:4000]))[:160]
        if _AT_LIMIT.search(error):
            return NoAnswer(
                f"found {title} at its limit ({said})", "Run it again later.", reason=Reason.RATE_LIMIT_GUARD
            )
        if _LOGGED_OUT.search(error):
            return NoAnswer(f"found {title} logged out ({said})", f"Run `{PROGRAMS[self.agent].log_in}` to log in.")
        return NoAnswer(f"got no answer from {title} ({said})", f"Check that `{self.agent}` works and is up to date.")


def _end(process: subprocess.Popen[bytes]) -> None:
    """With its children: the program on PATH is often only a launcher."""
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _text_of(path: Path) -> str:
    with path.open("rb") as file:
        return output_text(file.read(_LARGEST_OUTPUT))
