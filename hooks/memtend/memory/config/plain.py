"""Settings that are plainly right, read without pydantic, whose import would be half of a `boot`.

Whatever is in doubt goes to pydantic, which alone decides what is wrong and words it.
"""

import dataclasses
import re
import typing
from collections.abc import Mapping
from types import UnionType
from typing import Any

from memtend.memory.config.settings import Config


class _InDoubt(Exception):
    pass


def plain_config(settings: dict[str, Any]) -> Config | None:
    try:
        config: Config = _value(settings, Config, {})
    except _InDoubt:
        return None
    return config


def _value(value: Any, kind: Any, bounds: Mapping[str, int]) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is UnionType:
        return _value(value, arguments[0], bounds)
    if isinstance(value, dict) and dataclasses.is_dataclass(kind):
        return _section(value, kind)
    if isinstance(value, dict) and origin is dict:
        return {key: _value(item, arguments[1], {}) for key, item in value.items()}
    if isinstance(value, list) and origin is tuple:
        return tuple(_value(item, arguments[0], {}) for item in value)
    if not isinstance(value, str) or not bounds.keys() <= {"ge", "le"}:
        raise _InDoubt
    if kind is str or (origin is typing.Literal and value in arguments):
        return value
    if kind is bool and value in ("true", "false"):
        return value == "true"
    if kind is int and re.fullmatch("[0-9]{1,9}", value):
        number = int(value)
        if bounds.get("ge", number) <= number <= bounds.get("le", number):
            return number
    raise _InDoubt


def _section(values: dict[str, Any], kind: Any) -> Any:
    given = [field for field in dataclasses.fields(kind) if field.name in values]
    return kind(**{field.name: _value(values[field.name], field.type, field.metadata) for field in given})
