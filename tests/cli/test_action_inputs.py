"""The command line that the action's inputs become."""

import sys

import pytest

from memtend.cli.action import command_line

PULL_REQUEST = {"ACTION_BASE_SHA": "aaa", "ACTION_HEAD_SHA": "bbb"}


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({}, ["consolidate", "--pr"]),
        ({"ACTION_COMMAND": "consolidate --pr", "ACTION_INSTANCE": "a b"}, ["consolidate", "--pr", "--instance=a b"]),
        ({"ACTION_COMMAND": "check"}, ["check", "--format=github"]),
        ({"ACTION_COMMAND": "check", **PULL_REQUEST}, ["check", "--format=github", "--range=aaa..bbb"]),
        (
            {"ACTION_COMMAND": "check", "ACTION_ARGS": "--format sarif --range=x..y", **PULL_REQUEST},
            ["check", "--format", "sarif", "--range=x..y"],
        ),
        ({"ACTION_COMMAND": "recall", "ACTION_ARGS": "'$HOME and *'"}, ["recall", "$HOME and *"]),
    ],
)
def test_inputs_become_arguments_and_nothing_is_expanded(inputs, words):
    assert command_line(inputs) == words


@pytest.mark.parametrize(("state", "code"), [("closed", 0), ("open", 2)])
def test_a_missing_head_fails_the_check_only_while_the_pull_request_is_open(repo, state, code):
    repo.env |= {"ACTION_COMMAND": "check", "ACTION_BASE_SHA": "HEAD", "ACTION_HEAD_SHA": "a" * 40}
    repo.env["ACTION_PULL_STATE"] = state
    assert ("closed" in repo.sh(sys.executable, "-m", "memtend.cli.action", ok=(code,)).stderr) is (code == 0)
