"""Real components: missing is a skip on a laptop and a failure in CI."""

import importlib.util
import os
import shutil

import pytest


def missing(reason):
    if os.environ.get("CI") and not os.environ.get("MEMTEND_TESTS_ALLOW_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


def require(program):
    """The path of a program on PATH."""
    return shutil.which(program) or missing(f"{program} is not on PATH; `make test-all` installs it")


def require_module(name):
    if importlib.util.find_spec(name) is None:
        missing(f"the Python package {name} is not installed; `make test` installs it")
