"""Tells a machine's account from a person's."""

import re
from typing import Any

_MACHINE_NAME = re.compile(r"(^|[-_.\[])(bot|robot|actions|automation)([-_.\]]|$)", re.IGNORECASE)


def is_bot(user: dict[str, Any]) -> bool:
    """Gitea has no account types, and a machine on a personal token is a `User` on GitHub: the name must tell."""
    is_job_token = user.get("id", 0) < 0 and user.get("login") != "Ghost"  # Ghost is a deleted person
    return user.get("type") == "Bot" or is_job_token or bool(_MACHINE_NAME.search(user.get("login", "")))
