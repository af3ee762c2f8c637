"""Which memory is rechecked against the code, and the warning for each stale mention."""

import posixpath
import re

from memtend.checks.finding import Finding, shortened
from memtend.memory import layout
from memtend.recheck.stale import Stale

_LONGEST_NAME = 250
_RULE_AND_NOUN = {
    "script": ("stale/script", "the script"),
    "symbol": ("stale/symbol", "the symbol"),
    "env": ("stale/env", "the environment variable"),
    "dependency": ("stale/dependency", "the dependency"),
}


def describes_the_present(path: str) -> bool:
    """Of a path in an instance. Logs, sources and the archive may rightly name what is gone."""
    is_current = layout.scope_of(path) not in ("episodic", "sources") and not layout.is_history(path)
    return is_current and layout.is_memory(path) and layout.is_markdown(path)


def home_of(path: str) -> str:
    """The project that an agent's file is about: `api` for api/AGENTS.md and for api/.cursor/rules/db.mdc."""
    return re.split(r"(?:^|/)(?:\.[^/]+|memory-bank|memories)/", f"{posixpath.dirname(path)}/")[0].rstrip("/")


def finding_for(stale: Stale, in_instance: str = "", *, can_fix: bool = True) -> Finding:
    """`in_instance` is the file's path in its instance, if it is in one. `can_fix`: `--fix` may edit the file."""
    rule, message = _rule_and_message(stale)
    if stale.cause.commit:
        message += f" ({stale.cause.commit[:7]}: {shortened(stale.cause.subject)})"
    return Finding(rule, "warning", stale.path, stale.line, message, _remedy(stale, in_instance, can_fix))


def _remedy(stale: Stale, in_instance: str, can_fix: bool) -> str:
    """One that the policy check has nothing to say against."""
    if layout.scope_of(in_instance) in ("core", "user"):
        return "Update the line, stage it, and run `memtend approve --staged`."
    if stale.is_certain and can_fix:
        return "Run `memtend check --fix`." if in_instance else "Update the line, or run `memtend check --fix`."
    if in_instance:
        return "End the fact with `; valid_until: DATE`, and add a line for what is true now."
    return "Update the line." if stale.replacement else "Update the line, or delete it if it says nothing else."


def _rule_and_message(stale: Stale) -> tuple[str, str]:
    old, new, thing = (shortened(text, _LONGEST_NAME) for text in (stale.text, stale.replacement, stale.thing))
    if stale.kind == "version":
        return "stale/version", f"`{thing}` is now at {new}, not {old}"
    if stale.kind == "path":
        if new:
            return "stale/renamed", f"`{old}` is now `{new}`"
        return "stale/deleted", f"`{old}` was deleted from the repository"
    rule, noun = _RULE_AND_NOUN[stale.kind]
    return rule, f"{noun} `{old}` is now `{new}`" if new else f"{noun} `{old}` was removed from the repository"
