"""What a capturing command says it saved, and why it left the rest."""

from collections.abc import Iterator

from memtend.capture.admission import text_of
from memtend.capture.result import CaptureResult
from memtend.capture.skips import Reason, Skip
from memtend.memory.captures.items import CapturedCorrection, CapturedFact, Item, Sourced, TypedOperation
from memtend.text.path_globs import with_globs

_OPERATIONS = {
    "upsert_project_fact": "fact",
    "upsert_project_decision": "decision",
    "upsert_project_constraint": "constraint",
    "upsert_environment_fact": "environment fact",
    "append_correction": "correction",
    "remove_memory": "removal",
}
_SCOPES = {"project": "fact", "shared": "shared fact", "agent": "lesson", "user": "user-memory candidate"}
_EXPLANATIONS = {
    Reason.TRANSIENT: "It will not matter in a later session. Save what was learned instead.",
    Reason.UNSUPPORTED: "",
    Reason.SECRET: "Memory is committed and shown to agents. Say where it is kept, not what it is.",
    Reason.TOO_SPECIFIC: "Output, code and one-off names go stale. Save the lesson in a sentence.",
    Reason.IN_PROGRESS: "This is the state of a task, not something that lasts.",
    Reason.POLICY_BELONGS_IN_DOCS: "A rule for the whole team belongs in AGENTS.md; the next run proposes it there.",
    Reason.OUT_OF_SCOPE: "This is not about the project. For a preference, use `memtend remember --scope user`.",
    Reason.SELF_REFERENTIAL: "This is about memory itself. Save the underlying fact instead.",
}


def saved_lines(outcome: CaptureResult, *, dry_run: bool = False) -> Iterator[str]:
    for item in outcome.saved:
        key = item.key if isinstance(item, CapturedFact | TypedOperation) else ""
        statement = f"{key} :: {text_of(item)}" if key else text_of(item)
        if isinstance(item, CapturedFact | CapturedCorrection):
            statement = with_globs(statement, item.applies_to)
        yield f"{'Would save' if dry_run else 'Saved'} {_label(item)}: {statement}{_origin(item)}"
        if isinstance(item, CapturedFact | CapturedCorrection) and item.supersedes:
            yield f"  in place of: {item.supersedes}"


def similar_lines(outcome: CaptureResult) -> Iterator[str]:
    if outcome.similar:
        yield "If it replaces one of these lines, repeat the command with --supersedes TEXT:"
    for each in outcome.similar or ():
        yield f"  {each.path}:{each.line}: {each.text}{' (source-derived)' if each.source_derived else ''}"


def skipped_lines(outcome: CaptureResult) -> Iterator[str]:
    """Each reason is explained once."""
    explained = set()
    for skip in outcome.skipped:
        yield f"Skipped ({_reason(skip)}): {skip.text}"
        yield from (f"  candidate: {candidate}" for candidate in skip.candidates)
        if skip.reason not in explained and (explanation := _EXPLANATIONS.get(skip.reason)):
            yield f"  {explanation}"
        explained.add(skip.reason)


def closing_lines(outcome: CaptureResult) -> Iterator[str]:
    yield from (f"Wrote {path}" for path in outcome.files)
    if outcome.files and any(isinstance(item, CapturedFact) and item.scope == "user" for item in outcome.saved):
        yield "No agent acts on a candidate until you approve it: see `memtend review`."
    if not outcome.saved and not outcome.skipped:
        yield "Nothing to save."


def _label(item: Item) -> str:
    if isinstance(item, TypedOperation):
        return _OPERATIONS[item.op]
    if isinstance(item, CapturedFact):
        return f"fact about {item.entity}" if item.entity else _SCOPES[item.scope]
    if isinstance(item, CapturedCorrection):
        return " ".join(["correction", *(f"#{tag}" for tag in item.tags)])
    return "summary"


def _origin(item: Item) -> str:
    if not isinstance(item, Sourced) or not item.origin:
        return ""
    return " (source-derived: needs approval to steer an agent)" if item.source_derived else f" ({item.origin})"


def _reason(skip: Skip) -> str:
    return f"{skip.reason} of {skip.duplicate_of}" if skip.duplicate_of else skip.reason
