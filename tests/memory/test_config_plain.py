import pytest
from pydantic import TypeAdapter

from memtend.memory.config.plain import plain_config
from memtend.memory.config.settings import Config

ENDPOINT = {"url": "http://127.0.0.1:1", "model": "small", "api": "openai", "daily_tokens": "0", "roles": ["embed"]}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"timezone": "Europe/Berlin", "personal": "true", "autonomy": {"memory_tier_line": "strict"}},
        {"write_back": {"thresholds": {"voice": "5"}}, "budgets": {"files": {"*.md": "900"}}},
        {"llm": {"endpoints": {"local": ENDPOINT}}},
    ],
)
def test_plain_settings_read_as_pydantic_reads_them(settings):
    assert plain_config(settings) == TypeAdapter(Config).validate_python(settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"personal": "yes"},
        {"budgets": {"boot_tokens": "0"}},
        {"budgets": "many"},
        {"autonomy": {"memory_tier_line": "lax"}},
        {"llm": {"endpoints": {"local": {"api": "other"}}}},
    ],
)
def test_anything_in_doubt_is_left_to_pydantic(settings):
    assert plain_config(settings) is None
