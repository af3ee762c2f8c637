"""The real Claude Code, Codex and Gemini CLI, against a scripted model and with no network."""

import subprocess
import sys

import pytest

from tests.support.agents import INSTALLED, KEYS
from tests.support.namespace import loopback_only
from tests.support.repo import PROJECT_ROOT
from tests.support.tools import missing, require


@pytest.fixture(params=KEYS)
def tell(request, tmp_path):
    require("node")
    if not (INSTALLED / request.param).exists():
        missing(f"{request.param} is not in {INSTALLED}; `make test-all` installs it")

    def run(story):
        command = [*loopback_only(), sys.executable, "-m", "tests.e2e.agent_stories", story, request.param, tmp_path]
        done = subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, encoding="utf-8", timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


def test_a_rule_that_only_the_person_could_approve_reaches_the_model_by_the_hook(tell):
    tell("hook")


def test_a_rule_reaches_the_model_by_the_published_block_alone(tell):
    tell("block")


def test_the_agent_reads_a_transcript_with_no_tools_hooks_or_files(tell):
    tell("reader")
