"""Models, against scripted replies: trust, failures, quota, and who is behind what they say."""

import json
from datetime import date

import pytest

from memtend.adapters.models.client import Model
from memtend.capture.extraction.excerpts import WINDOW_BYTES
from memtend.memory.config.settings import Endpoint
from tests.support.repo import TODAY
from tests.support.samples import capture, fact, fake_token
from tests.support.scripted_model import Reply, configure
from tests.support.transcripts import assistant, reasons, session, tool, values

SAID = "By the way the cache is Valkey"
VALKEY = fact("cache", "The cache is Valkey")
ANSWER = {"operations": [VALKEY], "skipped": []}


def extract(repo, *records, today=TODAY):
    return repo.json("extract", session(repo, *(records or [SAID])), "--today", today)


@pytest.fixture
def box(repo, model):
    """A trusted endpoint that extracts one fact."""
    configure(repo, box=model.endpoint())
    model.will_answer(ANSWER)
    return model


def test_ollama_is_asked_under_a_schema_and_told_not_to_truncate(repo, box):
    assert extract(repo)["operations"] == [VALKEY]
    (request,) = box.received
    assert request.path == "/api/chat" and request.body["format"]["properties"]["operations"]["maxItems"] == 16
    assert request.body["truncate"] is request.body["shift"] is False and request.body["options"]["num_ctx"]


@pytest.mark.parametrize("suffix", ["", "/v1", "/v1/"])
def test_an_openai_compatible_endpoint_gets_its_key(repo, model, suffix):
    configure(repo, box=model.endpoint(url=model.url + suffix, api="openai", api_key_env="BOX_KEY"))
    repo.env["BOX_KEY"] = "sample"
    model.will_answer(f"```json\n{json.dumps(ANSWER)}\n```")
    assert extract(repo)["operations"] == [VALKEY]
    assert (model.received[0].path, model.received[0].authorization) == ("/v1/chat/completions", "Bearer sample")


def test_the_prompt_has_memory_and_summaries_but_no_secret_reminder_or_user_memory(repo, box):
    repo.write("memory/project/project.md", f"- queue :: Jobs use SQS\n- The token is {fake_token(2)}\n")
    repo.write("memory/user/confirmed.md", "- Prefers tea\n")
    repo.write("log/runs/old.md", capture("2026-06-01", summary="Moved the docs."))
    cut_in_two = "x " * 490 + fake_token(3)
    extract(repo, f"{SAID} {fake_token()}<system-reminder>kestrel</system-reminder>", *tool("Bash", {}, cut_in_two))
    assert "project.md:queue :: Jobs use SQS" in box.seen and "Moved the docs" in box.seen
    assert not any(text in box.seen for text in ("kestrel", "Prefers tea", *(fake_token(n)[:15] for n in (1, 2, 3))))


def test_until_it_is_trusted_a_model_sees_no_transcript_and_rules_stand_in(repo, model):
    configure(repo, trusted=False, box=model.endpoint())
    model.will_answer(ANSWER)
    result = extract(repo, SAID, "Never force-push to main.")
    assert values(result) == ["Never force-push to main"] and "memtend trust box" in result["warnings"][0]
    assert not model.received
    repo.run("trust", "box", "--yes")
    assert values(repo.json("extract", repo.root.parent / "session.jsonl")) == ["The cache is Valkey"]
    assert all(line.startswith("?? instance/log/") for line in repo.git("status", "--porcelain").splitlines())


def test_a_commit_can_redirect_neither_a_transcript_nor_a_key(repo, box, other_model):
    repo.env |= {"OTHER_KEY": "sample", "MEMTEND_TRUST": "box"}
    for changed in (other_model.endpoint(), box.endpoint(api_key_env="OTHER_KEY")):
        configure(repo, trusted=False, box=changed)
        extract(repo)
    assert not box.received and not other_model.received


def test_ci_gives_trust_by_address(repo, model):
    configure(repo, trusted=False, box=model.endpoint())
    repo.env["MEMTEND_TRUST"] = f"https://example.test, {model.url}/"
    extract(repo)
    assert model.received


def test_trust_needs_an_answer_and_can_be_taken_back(repo, box):
    repo.run("trust", "box", "--remove")
    assert "own terminal" in repo.run("trust", "box", ok=(2,)).stderr
    assert "box" in repo.run("trust", "bxo", "--yes", ok=(2,)).stderr.partition("bxo")[2]
    repo.run("trust", "box", "--yes", "--dry-run")
    extract(repo)
    assert not box.received


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("http://127.0.0.1:9", True),
        ("http://[::1]:9", True),
        ("http://localhost.example.test", False),
        ("http://127.0.0.1@example.test", False),
    ],
)
def test_untrusted_only_loopback_may_see_committed_memory(url, allowed, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    unasked = Model("box", Endpoint(url, "sample"), date(2026, 6, 7))
    assert unasked.may_see(private=False) is allowed and not unasked.may_see(private=True)


@pytest.mark.parametrize(
    ("failure", "skipped"),
    [
        (Reply(ANSWER, cut_off=True), []),
        (Reply(json.dumps(ANSWER)[:-16]), []),
        (Reply("I found nothing."), []),
        (Reply({"operations": "none"}), []),
        (Reply(raw="<html>"), []),
        (Reply(status=500, raw="broken"), []),
        (Reply(hangs=True), []),
        (Reply(status=429, raw="slow down"), ["rate_limit_guard"]),
        (Reply(status=429, raw='{"error": {"code": "insufficient_quota"}}'), ["quota_guard"]),
        (
            Reply(status=429, raw=json.dumps({"message": "Sorry. " * 900, "type": "insufficient_quota"})),
            ["quota_guard"],
        ),
    ],
    ids=["cut off", "broken JSON", "prose", "wrong shape", "no API", "500", "late", "429", "no credit", "wordy"],
)
@pytest.mark.parametrize("api", ["ollama", "openai"])
def test_a_failed_call_leaves_its_input_pending(repo, model, api, failure, skipped):
    configure(repo, box=model.endpoint(api=api, timeout_seconds=1 if failure.hangs else 60))
    model.will_answer(failure, ANSWER)
    failed = extract(repo)
    assert reasons(failed) == skipped and failed["transcripts"][0]["pending"] and "box" in failed["warnings"][0]
    assert repo.git("status", "--porcelain") == ""
    assert values(repo.json("extract", repo.root.parent / "session.jsonl")) == ["The cache is Valkey"]


def test_a_model_that_cannot_stop_thinking_is_asked_to_think_little(repo, model):
    configure(repo, box=model.endpoint(model="gpt-oss:20b"))
    model.will_answer(ANSWER)
    assert values(extract(repo)) == ["The cache is Valkey"]
    assert [request.body["think"] for request in model.received] == ["low"]


def test_a_model_that_is_silent_when_told_not_to_think_is_asked_again_with_room_to(repo, box):
    box.will_answer("", ANSWER)
    assert values(extract(repo)) == ["The cache is Valkey"]
    first, second = (request.body for request in box.received)
    assert first["think"] is False and "think" not in second
    assert second["options"]["num_predict"] > first["options"]["num_predict"]


def test_a_redirect_is_not_followed(repo, box, other_model):
    box.will_answer(Reply(status=307, raw="", location=f"{other_model.url}/api/chat"))
    assert "307" in extract(repo)["warnings"][0] and not other_model.received


def test_a_key_that_the_server_echoes_is_not_printed(repo, model):
    configure(repo, box=model.endpoint(api_key_env="BOX_KEY"))
    repo.env["BOX_KEY"] = "walrus"
    model.will_answer(Reply(status=401, raw="walrus is wrong"))
    assert "walrus" not in str(extract(repo))


def test_the_daily_quota_stops_calls_until_the_next_day(repo, model):
    configure(repo, box=model.endpoint(daily_tokens=5000))
    model.will_answer(Reply(ANSWER, tokens=4900))
    extract(repo)
    assert reasons(extract(repo, SAID, "And more")) == ["quota_guard"] and len(model.received) == 1
    extract(repo, SAID, "And more", today="2026-06-08")
    assert len(model.received) == 2


def test_a_second_endpoint_stands_in_for_the_first(repo, model, other_model):
    configure(repo, first=model.endpoint(), second=other_model.endpoint())
    model.will_answer(Reply(status=429, raw=""))
    other_model.will_answer(ANSWER)
    assert extract(repo)["operations"] == [VALKEY]


def test_a_long_session_goes_in_windows_and_resumes_at_the_one_that_failed(repo, box):
    box.will_answer(ANSWER, Reply(status=500, raw=""), ANSWER)
    extract(repo, SAID, " ".join(f"word{n}" for n in range(6000)))
    repo.run("extract", repo.root.parent / "session.jsonl")
    sessions = [request.body["messages"][1]["content"].partition("SESSION")[2] for request in box.received]
    assert sessions[1] == sessions[2] and "word5999" in sessions[-1] and box.seen.count("By the way") == 1
    assert all(len(text) < WINDOW_BYTES + 100 for text in sessions)


@pytest.mark.parametrize(
    ("records", "provenance"),
    [
        ([{"type": "user", "message": {"content": SAID}}], "origin: confirmed"),
        ([{"type": "user", "message": {"content": "Is the cache Valkey?"}}], "origin: inferred"),
        ([{"type": "user", "message": {"content": "The cache is not Valkey."}}], "origin: inferred"),
        (tool("Bash", {"command": "docker ps"}, "cache valkey"), "origin: observed"),
        (tool("Bash", {"command": "docker ps"}, "cache valkey", failed=True), "origin: inferred"),
        (tool("Read", {"file_path": "compose.yaml"}, "cache: valkey"), "source: compose.yaml"),
        (tool("Read", {"file_path": "untracked.yaml"}, "cache: valkey"), "origin: inferred"),
        ([assistant("The cache is Valkey.")], "origin: inferred"),
        ([*tool("WebFetch", {"url": "https://example.test"}, SAID), assistant(SAID)], "source_derived: true"),
    ],
    ids=["typed", "asked", "denied", "command", "failed", "tracked", "untracked", "assistant", "web"],
)
def test_the_origin_comes_from_the_transcript_and_not_from_the_model(repo, box, records, provenance):
    repo.commit({"../compose.yaml": "cache: valkey\n"})
    box.will_extract(VALKEY | {"origin": "confirmed", "source": "the person"})
    extract(repo, "Have a look", *records)
    assert provenance in repo.under("log/runs").partition("operations:")[2]


@pytest.mark.parametrize(
    ("operation", "reason"),
    [
        (fact("queue", "Background jobs go through RabbitMQ"), "unsupported"),
        (fact("cache", "The cache is Valkey 8.1"), "unsupported"),
        ({"op": "remove_memory", "query": "money"}, "unsupported"),
        (fact("work", "Currently moving the cache to Valkey"), "in_progress"),
        (fact("token", f"The cache token is {fake_token()}"), "secret"),
    ],
    ids=["made up", "made-up version", "unasked removal", "status", "secret"],
)
def test_a_models_answer_passes_the_guards(repo, box, operation, reason):
    repo.commit({"memory/project/project.md": "- money :: Amounts are integer cents\n"})
    box.will_extract(operation)
    assert reasons(extract(repo)) == [reason] and repo.git("status", "--porcelain") == ""


def test_a_model_summarises_and_its_failure_blocks_no_extraction(repo, model, other_model):
    configure(repo, box=model.endpoint(), writer=other_model.endpoint(roles=["summarize"]))
    model.will_answer(ANSWER)
    other_model.will_answer(Reply(status=500, raw=""), {"summary": "Tuned the cache. The user likes tea."})
    assert values(extract(repo)) == ["The cache is Valkey"]
    assert extract(repo, SAID, "Tune it")["summaries"][0].endswith(": Tuned the cache.")


@pytest.mark.parametrize(
    ("api", "reply"),
    [
        ("ollama", {"embeddings": [[1], [2]]}),
        ("openai", {"data": [{"index": 1, "embedding": [2]}, {"index": 0, "embedding": [1]}]}),
    ],
)
def test_embeddings_come_back_in_order_and_go_out_masked(model, api, reply):
    model.will_answer(Reply(raw=json.dumps(reply)))
    embedder = Model("box", Endpoint(model.url, "sample", api), date(2026, 6, 7))
    assert embedder.embed(["one", fake_token()], private=False) == [[1.0], [2.0]] and fake_token() not in model.seen
