"""What a capture can hold. The models read loosely spelt values, and export as JSON Schema."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from memtend.memory.facts.trust import Origin, parse_confidence, parse_origin
from memtend.memory.state.tags import Tag, parse_tags
from memtend.text.lines import one_line
from memtend.text.names import fold_key
from memtend.text.path_globs import parse_globs
from memtend.text.spelling import one_of

Op = Literal[
    "upsert_project_fact",
    "upsert_project_decision",
    "upsert_project_constraint",
    "upsert_environment_fact",
    "append_correction",
    "remove_memory",
    "noop",
]
FactScope = Literal["project", "agent", "shared", "user"]
OPS: tuple[Op, ...] = get_args(Op)


def _text(value: object) -> object:
    return one_line(str(value)) if isinstance(value, str | int | float) else value


def _choice(what: str, choices: tuple[str, ...], synonyms: dict[str, str] | None = None) -> BeforeValidator:
    def choose(value: object) -> str:
        word = str(value).strip().lower().replace("-", "_")
        word = (synonyms or {}).get(word, word)
        if word not in choices:
            raise ValueError(f'"{word[:40]}" is not {what}. {one_of(word, choices)}')
        return word

    return BeforeValidator(choose)


def _confidence(value: object) -> int:
    return parse_confidence(str(value))


def _tags(value: object) -> tuple[Tag, ...]:
    return parse_tags(", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))


def _globs(value: object) -> str:
    return parse_globs(map(str, value if isinstance(value, list | tuple) else [value]))


Text = Annotated[str, BeforeValidator(_text)]
Key = Annotated[str, BeforeValidator(lambda value: fold_key(str(value)))]
Globs = Annotated[str, BeforeValidator(_globs)]
Confidence = Annotated[int, BeforeValidator(_confidence)]
LooseOrigin = Annotated[Origin, BeforeValidator(lambda value: parse_origin(str(value)))]


class Item(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return {key: value for key, value in values.items() if value not in (None, "", "null", "~")}


class Sourced(Item):
    origin: LooseOrigin | None = None
    source: Text = ""
    source_derived: bool = False  # it came from a tool that reads the outside world


class CapturedFact(Sourced):
    claim: Text = Field(min_length=1, validation_alias=AliasChoices("claim", "text", "fact"))
    entity: Text = ""
    key: Key = ""
    scope: Annotated[FactScope, _choice("a scope", get_args(FactScope), {"agents": "agent", "semantic": "project"})] = (
        "project"
    )
    section: Text = ""
    confidence: Confidence | None = None
    applies_to: Globs = ""
    supersedes: Text = ""
    restores: Text = ""  # the memory file that `restore` puts it back in


class TypedOperation(Sourced):
    op: Annotated[Op, _choice("an operation", OPS)]
    key: Key = ""
    value: Text = ""
    query: Text = ""
    section: Text = ""

    @model_validator(mode="after")
    def _has_what_its_op_needs(self) -> Self:
        if self.op == "remove_memory" and not (self.query or self.key):
            raise ValueError("remove_memory names nothing to remove. Give it a `query`: a fact's key or text.")
        if self.op not in ("remove_memory", "noop") and not self.value:
            raise ValueError(f"{self.op} has nothing to save. Give it a `value`.")
        return self


class CapturedCorrection(Sourced):
    delta: Text = ""
    what_i_did: Text = Field("", serialization_alias="what_I_did")
    what_you_wanted: Text = ""
    tags: Annotated[tuple[Tag, ...], BeforeValidator(_tags)] = Field((), validation_alias=AliasChoices("tags", "tag"))
    strength: Annotated[Literal["nudge", "rule"], _choice("a strength", ("nudge", "rule"))] = "nudge"
    entity: Text = ""
    skill: Text = ""
    applies_to: Globs = ""
    supersedes: Text = ""
    id: Text = ""
    field: Text = ""
    old_value: Text = Field("", validation_alias="from", serialization_alias="from")
    new_value: Text = Field("", validation_alias="to", serialization_alias="to")


class Commitment(Item):
    what: Text = Field(min_length=1)
    who: Text = ""
    due: Text = ""
    source: Text = ""


class Loop(Item):
    what: Text = Field(min_length=1, validation_alias=AliasChoices("what", "loop", "text"))
    owner: Text = ""
    is_closed: bool = False


class Summary(Item):
    text: Text


class SkippedNote(Item):
    """Something that the capturing side already turned down."""

    reason: Text = "unsupported"
    text: Text = ""
    duplicate_of: Text = Field(
        "",
        validation_alias=AliasChoices("duplicateOf", "duplicateof", "duplicate_of"),
        serialization_alias="duplicateOf",
    )
