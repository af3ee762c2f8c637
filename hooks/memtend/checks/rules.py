"""Every rule's id and what it finds. docs/rules.md is tested against this table."""

from typing import NamedTuple

from memtend.safety.secrets.catalog import TITLES


class Family(NamedTuple):
    harm: str
    remedy: str


FAMILIES = {
    "secret": Family(
        "Memory is committed, and is sent to a model in every session.",
        "Remove the secret, and rotate it if it was ever pushed.",
    ),
    "personal": Family(
        "Memory is committed, and is sent to a model in every session.",
        "Remove the number. `memtend purge` erases it from all of memory.",
    ),
    "budget": Family(
        "Text past a limit is cut off, or crowds out the task.",
        "Shorten the file, or move detail to a file that it points to.",
    ),
    "schema": Family(
        "What cannot be read is skipped or misread.", "Mend the line as the message says, and run `memtend check`."
    ),
    "policy": Family(
        "What steers an agent changes only with a person's approval, and its history is kept.",
        "Take the change back. If it is yours and meant, stage it and run `memtend approve --staged`.",
    ),
    "stale": Family(
        "Memory names something that the code no longer has, and an agent will act on it.",
        "Update the line. `memtend check --fix` follows the renames that are certain.",
    ),
}

RULES = {
    **TITLES,
    "budget/file": "A file over its budget",
    "budget/boot-tokens": "Core over the boot budget",
    "budget/load-limit": "A file over what its agent loads",
    "budget/near-limit": "A file near a limit",
    "schema/too-large": "A file too large to check",
    "schema/encoding": "A file that is not UTF-8",
    "schema/symlink": "A symlink that leaves the repository",
    "schema/conflict-marker": "A merge conflict",
    "schema/block": "A published block with a marker missing, or a conflict in it",
    "schema/header": "A fault in front matter",
    "schema/fact": "A fault in a fact's bracket",
    "schema/duplicate-key": "Two live values for one key",
    "schema/correction": "A fault in a correction",
    "schema/capture": "A fault in a capture",
    "schema/table": "A fault in a state table",
    "schema/proposal": "A fault in a proposal",
    "schema/config": "A fault in config.md",
    "schema/broken-link": "A link to nothing",
    "schema/index-line": "An index line whose file is gone",
    "policy/core-unapproved": "Core changed with no approval",
    "policy/guard-loosened": "A guard loosened with no approval",
    "policy/fact-erased": "A dated fact gone and not archived",
    "policy/fact-reworded": "A dated fact rewritten",
    "policy/correction-erased": "A correction erased",
    "policy/capture-erased": "A consolidated capture erased",
    "policy/record-erased": "The ledger, a changelog or a decision erased",
    "policy/instance-removed": "A whole instance removed",
    "policy/origin-raised": "Trust raised with no confirmation",
    "policy/source-derived": "Source-derived text entering a steering file",
    "policy/user-memory": "Confirmed user memory written with no approval",
    "policy/block-edited": "Text typed into a published block",
    "policy/hidden-unicode": "Invisible characters in a steering file",
    "policy/planted-instruction": "Text that reads like planted instructions",
    "stale/renamed": "A path that was renamed",
    "stale/deleted": "A path that was deleted",
    "stale/script": "A script that was removed or renamed",
    "stale/symbol": "A function, class or constant that was removed",
    "stale/env": "An environment variable that was removed",
    "stale/dependency": "A dependency that was removed",
    "stale/version": "A version that has changed",
}
