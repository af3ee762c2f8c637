import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.repo import WEEK, Repo

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=1500)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "e2e":
            item.add_marker(pytest.mark.heavy)


@pytest.fixture
def repo(tmp_path):
    """A repository whose instance holds only its config."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def week(tmp_path):
    """A repository with the sample week, not yet consolidated."""
    return Repo.create(tmp_path / "repo", copy=WEEK)
