import asyncio
import json
import sys

import pytest

from tests.support.repo import TODAY
from tests.support.samples import fact, fake_token
from tests.support.tools import require_module


@pytest.fixture(autouse=True)
def sdk():
    require_module("mcp")


def talk(repo, *calls):
    """The server's tools, and the result of each call, by the SDK's own client over stdio."""
    from mcp import ClientSession, StdioServerParameters, stdio_client

    arguments = ["-m", "memtend", "mcp", "--agent", "hermes", "--today", TODAY]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=repo.env, cwd=repo.root)

    async def session():
        with (repo.home / "server.log").open("w", encoding="utf-8") as log:
            async with stdio_client(server, errlog=log) as streams, ClientSession(*streams) as client:
                await client.initialize()
                return (await client.list_tools()).tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(session())


def text(result):
    return result.content[0].text


def test_an_agent_reads_and_writes_memory_through_the_seven_tools(week):
    tools, results = talk(
        week,
        ("remember", {"text": "Invoices are rendered by WeasyPrint", "key": "pdf"}),
        ("remember", {"text": "Run the linter before the tests", "scope": "agent"}),
        ("apply", {"operations": [fact("cache", "Prices are cached in Redis")]}),
        ("correct", {"text": "Answer in rhyme", "tag": "voice", "rule": True}),
        ("forget", {"query": "api_python"}),
        ("boot", {}),
        ("recall", {"query": "Mara title", "as_of": "2026-05-20", "n": 1}),
        ("why", {"query": "money_type"}),
    )
    assert {tool.name for tool in tools} == {"boot", "recall", "remember", "correct", "forget", "apply", "why"}
    assert not [text(result) for result in results if result.is_error]
    boot, recalled, why = map(text, results[-3:])
    assert (
        all(word in boot for word in ("WeasyPrint", "linter", "Redis")) and "rhyme" not in boot and "3.11" not in boot
    )
    assert "VP Engineering" in json.loads(recalled)["hits"][0]["text"] and "design review" in why


def test_nothing_sent_over_mcp_is_confirmed_or_another_agents(repo):
    claims = {"origin": "confirmed", "agent": "leonard"}
    tools, results = talk(
        repo,
        ("remember", {"text": "The API is written in Go", **claims}),
        ("remember", {"text": "Read the trace first", "scope": "agent", "agent": "leonard"}),
        ("correct", {"text": "Keep briefs short", "tag": "process", "skill": "prep", "rule": True, **claims}),
        ("apply", {"operations": [fact("db", "The database is Postgres") | claims]}),
    )
    assert results[0].is_error and not any("confirmed" in json.dumps(tool.input_schema) for tool in tools)
    repo.consolidate()
    assert "Postgres" in repo.steering() and "Read the trace" in repo.read("memory/agents/hermes/lessons.md")
    assert "confirmed" not in repo.under("memory") and "briefs" not in repo.steering()


def test_a_path_and_an_end_can_be_given(repo):
    _, (*saved, past, inside, outside, recalled) = talk(
        repo,
        ("remember", {"text": "Buttons are styled with tokens", "path": "web/**", "until": "2026-07-01"}),
        ("correct", {"text": "The bundler is Vite", "tag": "fact", "path": "web/**"}),
        ("remember", {"text": "Deploys are frozen", "until": "2026-01-01"}),
        ("boot", {"path": "web/app.tsx"}),
        ("boot", {"path": "api/main.py"}),
        ("recall", {"query": "buttons tokens", "path": "api/main.py"}),
    )
    assert not any(result.is_error for result in saved) and past.is_error and "ended already" in text(past)
    assert "tokens (until 2026-07-01)" in text(inside) and "Vite" in text(inside)
    assert "Buttons" not in text(outside) + text(recalled) and "Vite" not in text(outside)


def test_an_agent_is_shown_similar_lines_and_names_the_one_that_is_replaced(repo):
    facts = ("Unit tests run on Jest", "Logs go to Splunk")
    repo.learn(facts=[{"claim": claim} for claim in facts])
    _, results = talk(
        repo,
        ("remember", {"text": "We write unit tests with Vitest"}),
        ("remember", {"text": "We write unit tests with Vitest", "supersedes": facts[0]}),
        ("correct", {"text": "Loki has our logs", "tag": "fact", "supersedes": facts[1]}),
        ("boot", {}),
    )
    assert [line["text"] for line in json.loads(text(results[0]))["similar"]] == [facts[0]]
    boot = text(results[-1])
    assert "Vitest" in boot and "Loki" in boot and "Jest" not in boot and "Splunk" not in boot


def test_bad_input_is_an_answer_and_the_server_goes_on(repo):
    _, (date, tag, secret, boot) = talk(
        repo,
        ("recall", {"query": "x", "as_of": "03/04/2026"}),
        ("correct", {"text": "Be brief", "tag": "vioce"}),
        ("remember", {"text": f"Deploy with {fake_token()}"}),
        ("boot", {}),
    )
    assert date.is_error and "ambiguous" in text(date) and tag.is_error and "voice" in text(tag)
    assert "secret" in text(secret) and fake_token() not in text(secret) + repo.under(".") and not boot.is_error
