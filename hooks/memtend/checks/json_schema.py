"""JSON Schema for editors, made from the same definitions that the checks use."""

from typing import Any

from pydantic import TypeAdapter

from memtend.checks.headers import FIELDS
from memtend.memory.captures.items import CapturedCorrection, CapturedFact, Commitment, SkippedNote, TypedOperation
from memtend.memory.config.settings import Config
from memtend.memory.state.tags import TAGS

Schema = dict[str, Any]
_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_TEXTS: Schema = {"type": "array", "items": {"type": "string"}}


def json_schema(name: str) -> Schema:
    """The plain spelling of each value. memtend itself also reads looser ones."""
    schema = {"config": _config, "header": _header, "capture": _capture, "operations": _operations}[name]()
    return {"$schema": _DIALECT, **schema, "title": f"memtend {name}"}


def _config() -> Schema:
    return TypeAdapter(Config).json_schema()


def _header() -> Schema:
    properties: Schema = {}
    for key, field in FIELDS.items():
        properties[key] = {"description": field.meaning, "type": [*field.json_types, "null"]}
        if field.choices:
            properties[key]["enum"] = [*field.choices, None]
    properties["confidence"] |= {"minimum": 0, "maximum": 100}
    properties["budget_chars"] |= {"minimum": 1}
    return {"type": "object", "properties": properties}


def _capture() -> Schema:
    correction = CapturedCorrection.model_json_schema(mode="serialization")
    correction["properties"]["tags"]["items"]["enum"] = [*TAGS, *(f"#{tag}" for tag in TAGS)]
    properties = {
        **{key: {"type": "string"} for key in ("trigger", "agent", "source", "said_by", "summary")},
        "source_derived": {"type": "boolean"},
        "entities": _TEXTS,
        "loops": {"type": "object", "properties": {"opened": _TEXTS, "closed": _TEXTS}},
        "facts": _list_of(CapturedFact.model_json_schema()),
        "commitments": _list_of(Commitment.model_json_schema()),
        "corrections": _list_of(correction),
    }
    return {"type": "object", "properties": properties | _operations()["properties"]}


def _operations() -> Schema:
    operations, skipped = (_list_of(model.model_json_schema()) for model in (TypedOperation, SkippedNote))
    return {"type": "object", "properties": {"operations": operations, "skipped": skipped}}


def _list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}
