"""The tokens that each endpoint has used today, counted across every repository on this machine."""

from datetime import date

from memtend.adapters.private_files import editing_json, state_file
from memtend.memory.config.settings import Endpoint

_FILE = "usage.json"


def reserve(endpoint: Endpoint, tokens: int, today: date) -> bool:
    """Book tokens before a call, so that parallel runs cannot overspend. False if they do not fit."""
    return _book(endpoint, tokens, today, within_limit=True)


def adjust(endpoint: Endpoint, tokens: int, today: date) -> None:
    """Put a booking right once the real cost is known."""
    _book(endpoint, tokens, today, within_limit=False)


def _book(endpoint: Endpoint, tokens: int, today: date, *, within_limit: bool) -> bool:
    limit = endpoint.daily_limit
    if limit is None:
        return True
    account = endpoint.address if endpoint.agent else f"{endpoint.address} {endpoint.model}"
    with editing_json(state_file(_FILE)) as usage:
        days = usage.get(account)
        used = days.get(str(today)) if isinstance(days, dict) else None
        total = max(0, (used if isinstance(used, int) else 0) + tokens)
        if within_limit and total > limit:
            return False
        usage[account] = {str(today): total}
    return True
