"""The nine promises, held over any order of what a team does to a real repository.

For a long run with fresh seeds: HYPOTHESIS_PROFILE=long pytest tests/promises/test_state_machine.py
"""

import pytest
from hypothesis import Phase, settings

from tests.promises.machine.by_hand import ByHand

pytestmark = pytest.mark.heavy
TestTeam = ByHand.TestCase
# Shrinking replays real repositories for many minutes, so a failure is shown as it was found.
TestTeam.settings = settings(
    max_examples=settings.default.max_examples // 10, stateful_step_count=30, phases=[Phase.generate]
)
