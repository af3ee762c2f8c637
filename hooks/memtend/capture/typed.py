"""Read typed operations from JSON. Each is judged alone, so a bad one voids no other."""

import json
import re
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import ValidationError

from memtend.agents.transcripts.turns import Record, mapping, mappings, string
from memtend.capture.guards import screen, screen_unfolded, skip
from memtend.capture.replies import find_json
from memtend.capture.skips import Reason, Skip
from memtend.errors import MemtendError
from memtend.memory.captures.items import Item, TypedOperation
from memtend.memory.captures.reader import describe
from memtend.safety.secrets.scanner import find_secrets

AnItem = TypeVar("AnItem", bound=Item)

_SECTIONS = {"command": "Commands", "path": "Paths", "tooling": "Tooling", "tool": "Tooling"}
_LOOKS_LIKE_A_COMMAND = re.compile(r"^`|^(?:\./)?[a-z][\w.-]* [-\w]|(?i:\b(?:run|command)\b)")


@dataclass(frozen=True, slots=True)
class Typed:
    operations: tuple[TypedOperation, ...] = ()
    skipped: tuple[Skip, ...] = ()


def parse_typed(text: str, name: str = "") -> Typed:
    """From the JSON alone, or from a reply that wraps it in a fence or in chatter."""
    try:
        payload = find_json(text, _is_payload)
    except json.JSONDecodeError as error:
        remedy = 'Give {"operations": [{"op": "upsert_project_fact", "key": "...", "value": "..."}], "skipped": []}.'
        cause = f"the typed operations cannot be read ({_fault(error)})"
        raise MemtendError(cause, remedy, path=name, line=error.lineno) from None
    if isinstance(payload, list) or "op" in payload:
        payload = {"operations": payload if isinstance(payload, list) else [payload]}
    return read_typed(payload)


def read_typed(payload: Record) -> Typed:
    results = [_operation(entry) for entry in payload.get("operations") or ()]
    operations = (result for result in results if isinstance(result, TypedOperation) and result.op != "noop")
    refusals = (result for result in results if isinstance(result, Skip))
    return Typed(tuple(operations), (*refusals, *map(_stated_skip, mappings(payload.get("skipped")))))


def validated(kind: type[AnItem], **fields: object) -> AnItem:
    """An item from a caller's arguments. A wrong one is their error, not a skip."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise MemtendError(describe(error)) from None


def _fault(error: json.JSONDecodeError) -> str:
    if error.msg.startswith("Unterminated") or (error.pos and not error.doc[error.pos :].strip()):
        return "the JSON breaks off"
    if error.doc[: error.pos].rstrip().endswith(",") and error.doc.startswith(("]", "}"), error.pos):
        return "JSON allows no comma before a closing bracket"
    return error.msg[0].lower() + error.msg[1:]


def _is_payload(value: Any) -> bool:
    if isinstance(value, list):
        return any("op" in entry for entry in mappings(value))
    return "op" in value or isinstance(value.get("operations", [] if "skipped" in value else None), list)


def _operation(entry: object) -> TypedOperation | Skip:
    fields = {name.lower(): value for name, value in mapping(entry).items()}
    if refusal := screen_unfolded(string(fields.get("value")), string(fields.get("key"))):
        return refusal
    if any(find_secrets(string(fields.get(name))) for name in ("op", "origin")):
        return Skip(Reason.SECRET, "An item with a secret in place of a name (not recorded)")
    try:
        operation = TypedOperation.model_validate(fields)
    except ValidationError as error:
        return skip(Reason.UNSUPPORTED, f"Not a valid operation: {describe(error)}")
    return operation.model_copy(update=_settled_fields(operation))


def _settled_fields(operation: TypedOperation) -> dict[str, str]:
    """Each operation keeps only the fields that it uses."""
    if operation.op == "remove_memory":
        return {"query": operation.query or operation.key, "key": "", "value": "", "section": ""}
    return {"query": "", "section": _section(operation) if operation.op == "upsert_environment_fact" else ""}


def _section(operation: TypedOperation) -> str:
    if stated := _SECTIONS.get(operation.section.lower().removesuffix("s")):
        return stated
    if _LOOKS_LIKE_A_COMMAND.search(operation.value):
        return "Commands"
    return "Paths" if "/" in operation.value else "Tooling"


def _stated_skip(entry: Record) -> Skip:
    """What the sender says it left out. Its description is no safer than a value."""
    word = string(entry.get("reason")).strip().lower().replace("-", "_")
    reason = Reason(word) if word in list(Reason) else Reason.UNSUPPORTED
    text, twin = string(entry.get("text")), string(entry.get("duplicateOf"))
    return screen(f"{text} {twin}", "record") or skip(reason, text, " ".join(twin.split())[:200] or None)
