"""Each agent's format, and who is behind each turn in it."""

import json
import sqlite3
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend.adapters.agents import record_files
from memtend.adapters.transcripts.opening import FORMATS, open_transcripts
from memtend.errors import MemtendError
from memtend.text.boot_frame import FIRST_LINE, LAST_LINE
from tests.bench.capture import measure_large
from tests.support.transcripts import assistant, codex, person, tool, write_lines


def turns_of(path):
    return [(turn.author, turn.text) for transcript in open_transcripts(path) for turn in transcript.turns()]


def typed_in(path):
    return [text for author, text in turns_of(path) if author == "person"]


@pytest.fixture
def lines(tmp_path):
    return lambda *records: write_lines(tmp_path / "session.jsonl", records)


def test_claude_only_what_was_typed_is_the_persons(lines):
    path = lines(
        person("typed"),
        person("to a sub-agent", isSidechain=True),
        person("a skill's text", isMeta=True),
        person("a recap", isCompactSummary=True),
        person("from a teammate", origin={"kind": "agent"}),
        *tool("Bash", {"command": "ls"}, "a result"),
        person("<command-name>/plan</command-name>\n<command-args>arguments</command-args>"),
        person("<local-command-stdout>output</local-command-stdout>"),
        person("[Request interrupted by user]"),
        person([{"type": "text", "text": "<ide_selection>code</ide_selection>"}, {"type": "text", "text": "beside"}]),
        person(f"{FIRST_LINE}\nmemory\n{LAST_LINE}\nafter boot<system-reminder>never closed"),
        {"type": "attachment", "attachment": {"type": "hook_success", "content": "from a hook"}},
        {"type": "attachment", "attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": "queued"}},
    )
    assert typed_in(path) == ["typed", "arguments", "beside", "after boot", "queued"]


@pytest.mark.parametrize(
    ("name", "arguments", "failed", "authors"),
    [
        ("Bash", {"command": "make test"}, False, ["command"]),
        ("Bash", {"command": "make test"}, True, ["tool"]),
        ("Bash", {"command": "curl -s $HOST | jq ."}, False, ["source"]),
        ("Bash", {"command": "gh issue view 7"}, False, ["source"]),
        ("Bash", {"command": "memtend recall cache"}, False, []),
        ("Read", {"file_path": "src/app.py"}, False, ["file"]),
        ("Read", {"file_path": "instance/memory/sources/mail.md"}, False, ["source"]),
        ("Read", {"file_path": "instance/memory/project/project.md"}, False, []),
        ("Edit", {"file_path": "src/app.py"}, False, ["edit"]),
        ("WebSearch", {"query": "cache"}, False, ["source"]),
        ("mcp__mail__read", {}, False, ["source"]),
        ("mcp__memtend__recall", {}, False, []),
    ],
)
def test_a_result_is_judged_by_its_tool(lines, name, arguments, failed, authors):
    assert [author for author, _ in turns_of(lines(*tool(name, arguments, "text", failed=failed)))] == authors


def response(role, text):
    return codex("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def test_codex_events_are_typed_and_their_repeats_are_not(lines):
    paginated = {"type": "UserMessage", "content": [{"type": "text", "text": "second"}]}
    path = lines(
        codex("session_meta", source="cli"),
        response("user", "an injected skill"),
        response("user", "first"),
        codex("event_msg", type="user_message", message="first"),
        codex("event_msg", type="item_completed", item=paginated),
    )
    assert typed_in(path) == ["first", "second"]


def test_codex_without_events_falls_back_on_response_items(lines):
    injected = ("# AGENTS.md instructions for /app", "<environment_context>x</environment_context>")
    path = lines(response("developer", "rules"), *(response("user", text) for text in (*injected, "typed")))
    assert typed_in(path) == ["typed"]


def test_codex_tells_a_failed_command_by_its_exit_code(lines):
    call = codex("response_item", type="function_call", name="shell", call_id="1", arguments='{"command": ["ls"]}')
    result = codex("response_item", type="function_call_output", call_id="1", output="Exit code: 2\nOutput: no")
    assert [author for author, _ in turns_of(lines(call, result))] == ["tool"]


@pytest.mark.parametrize(
    "records",
    [
        [codex("session_meta", source={"subagent": "review"}), codex("event_msg", type="user_message", message="x")],
        [{"projectHash": "p", "kind": "subagent"}, {"id": "1", "type": "user", "content": "x"}],
        [{"info": {"parentID": "s"}}, {"info": {"role": "user"}, "parts": [{"type": "text", "text": "x"}]}],
    ],
    ids=["codex", "gemini", "opencode"],
)
def test_a_sub_agents_session_has_no_person(lines, records):
    assert turns_of(lines(*records)) == []


def gemini(number, content, **more):
    return {"id": str(number), "type": "user", "content": content, **more}


def test_gemini_is_replayed_before_it_is_read(lines):
    path = lines(
        {"sessionId": "s", "projectHash": "p"},
        gemini(0, "replaced with the whole list"),
        {"$set": {"messages": [gemini(1, "draft")]}},
        gemini(1, "final"),
        gemini(2, "rewound"),
        gemini(3, "also rewound"),
        {"$rewindTo": "2"},
        gemini(4, [{"functionResponse": {}}, {"text": "a result"}]),
        gemini(5, "expanded", displayContent="<hook_context>memory</hook_context>shown"),
        gemini(6, "/compress"),
    )
    assert typed_in(path) == ["final", "shown"]


OPENCODE_PARTS = [{"type": "text", "text": "typed"}, {"type": "text", "text": "injected", "synthetic": True}]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "document",
    [
        {"sessionId": "s", "projectHash": "p", "messages": [gemini(1, "typed")]},
        {"info": {"id": "s"}, "messages": [{"info": {"role": "user"}, "parts": OPENCODE_PARTS}]},
        [{"role": "system", "content": "rules"}, {"role": "Human", "content": "typed"}],
        {"messages": [{"role": "user", "content": "typed"}]},
    ],
    ids=["gemini", "opencode", "chat list", "chat object"],
)
def test_a_transcript_that_is_one_json_value_is_read(tmp_path, document, encoding, indent):
    path = tmp_path / "export.json"
    path.write_text(json.dumps(document, indent=indent), encoding=encoding)
    assert typed_in(path) == ["typed"]


def test_the_opencode_database_is_read_without_its_sub_agents(tmp_path):
    with closing(sqlite3.connect(tmp_path / "opencode.db")) as database, database:
        database.executescript(
            """CREATE TABLE session (id, parent_id, directory, time_updated);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, data);
            INSERT INTO session VALUES ('main', NULL, '/app', 1), ('child', 'main', '/app', 2);
            INSERT INTO message VALUES ('m', 'main', 1, '{"role": "user"}'), ('n', 'child', 2, '{"role": "user"}');"""
        )
        rows = [(n, owner, json.dumps(part)) for owner in "mn" for n, part in enumerate(OPENCODE_PARTS)]
        database.executemany("INSERT INTO part VALUES (?, ?, ?)", rows)
    assert typed_in(tmp_path / "opencode.db") == ["typed"]


def test_the_older_opencode_folders_are_read(tmp_path):
    write_lines(tmp_path / "message/s/1.json", [{"id": "m", "role": "user"}])
    write_lines(tmp_path / "part/m/1.json", OPENCODE_PARTS[:1])
    assert typed_in(write_lines(tmp_path / "session/project/s.json", [{"id": "s"}])) == ["typed"]


def test_chat_tool_messages_are_outside_and_cursor_queries_are_unwrapped(lines):
    query = {"role": "user", "message": {"content": [{"type": "text", "text": "files <user_query>typed</user_query>"}]}}
    assert turns_of(lines(query, {"role": "tool", "content": "a page"})) == [("person", "typed"), ("source", "a page")]


def test_notes_are_read_without_header_code_or_comments(tmp_path):
    path = tmp_path / "notes.md"
    path.write_bytes(
        b"---\r\ntitle: x\r\n---\r\nfirst\r\n\r\n```\r\ncode\r\n\r\n```\r\n<!-- hidden -->\r\nAssistant: second"
    )
    assert turns_of(path) == [("note", "first"), ("assistant", "second")]


def test_broken_unknown_and_oversized_records_are_skipped_and_counted(lines, monkeypatch):
    monkeypatch.setattr(record_files, "LONGEST_RECORD", 500)
    path = lines(person("first"), {"type": "from-the-future"}, [1], assistant("x" * 2000), person("last \ud7ff"))
    path.write_bytes(b"not json\n" + path.read_bytes().replace("\ud7ff".encode(), b"\\ud83d") + b'{"type": "us')
    (transcript,) = open_transcripts(path)
    assert [turn.text for turn in transcript.turns()] == ["first", "last ?"] and transcript.store.unknown == 5


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("logo.png", b"\x89PNG\r\n\0\0"),
        ("notes.txt", b"\0\1\2"),
        ("package.json", b'{\n "name": "app"\n}'),
        ("events.jsonl", b'{"level": "info"}\n{"level": "warn"}\n'),
        ("app.py", b"print(1)\n"),
        ("other.db", b"SQLite format 3\0" + b"\0" * 200),
    ],
)
def test_a_file_that_is_no_transcript_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(MemtendError, match=name):
        open_transcripts(tmp_path / name)


_KEYS = "type message role content payload info parts messages id text state toolCalls attachment $set $rewindTo output"
_WORDS = "user assistant gemini text tool tool_use tool_result event_msg response_item message function_call"
_VALUES = st.recursive(
    st.sampled_from([None, 1, True, *_WORDS.split()]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_KEYS.split()), inner, max_size=5),
)


class Listed(list):
    def count_unknown(self):
        pass


@given(st.lists(st.dictionaries(st.sampled_from(_KEYS.split()), _VALUES), max_size=4))
def test_records_of_any_shape_give_turns_or_nothing(records):
    for reader in FORMATS:
        assert all(isinstance(reader.recognises(record), bool) for record in records)
        assert all(isinstance(turn.text, str) for turn in reader.read(Listed(records)))


@pytest.mark.skipif(sys.platform == "win32", reason="peak memory is read from getrusage")
def test_memory_does_not_grow_with_the_transcript(repo):
    large, _ = measure_large(repo, 30_000_000)
    small, _ = measure_large(repo, 1)
    assert large - small < 15_000_000
