"""How a long job on the index tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # what is being done, how many are done, and of how many


def no_progress(activity: str, done: int, total: int) -> None:
    """For callers that have nobody to tell."""
