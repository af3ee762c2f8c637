"""What a run does with a new fact that bears on a live one."""

import json

import pytest

from tests.support.tools import require_module

PROJECT = "memory/project/project.md"


def holding(repo, *texts, **files):
    facts = "".join(f"- {text} (observed, 2026-05-01, source: chat)\n" for text in texts)
    repo.commit({PROJECT: f"## Facts\n{facts}", **{f"../{name}": text for name, text in files.items()}})


def test_a_likely_update_is_proposed_with_both_lines_their_dates_and_sources(repo):
    holding(repo, "The API runs on port 3000")
    repo.learn(facts=[{"claim": "The API now runs on 8080"}])
    assert "3000" in repo.live(PROJECT) and "8080" in repo.live(PROJECT)
    assert "Older: The API runs on port 3000 (2026-05-01, chat)" in repo.under("queue")
    assert "Newer: The API now runs on 8080 (2026-06-01, work)" in repo.under("queue")
    repo.run("approve", repo.proposal("3000")["id"], "--yes")
    assert "3000" not in repo.live(PROJECT) and repo.errors() == set()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Logs go to Splunk", "We use Loki instead of Splunk"),
        ("Logs are shipped to Splunk", "We now ship logs to Loki instead of Splunk"),
        ("Log store: Splunk", "Loki replaced Splunk"),
        ("The team tracks bugs in Jira", "We switched from Jira to Linear"),
    ],
)
def test_a_plain_fact_that_names_the_old_value_retires_it(repo, old, new):
    holding(repo, old)
    repo.learn(facts=[{"claim": new}])
    assert old not in repo.live(PROJECT) and repo.proposals() == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Splunk bills us yearly", "We use Loki instead of Splunk"),
        ("Export the old audit trail from Splunk before the contract ends", "We use Loki instead of Splunk"),
        ("Tests run on Jest", "Browser tests run on Playwright instead of Jest"),
        ("Cache: Redis", "The job queue is SQS, not Redis"),
        ("Use `Path` instead of `os.path`", "Use `shutil` instead of `os.path`"),
        ("Flow: draft → review", "Flow: draft → archive"),
    ],
)
def test_a_line_that_only_holds_the_named_value_is_not_retired_unasked(repo, old, new):
    holding(repo, old)
    repo.learn(facts=[{"claim": new}])
    assert old in repo.live(PROJECT) and new in repo.live(PROJECT)


@pytest.mark.parametrize(
    ("old", "new", "doubted", "grounds"),
    [
        ("Unit tests run on Jest", "Unit tests run on Vitest", "Jest", "has `vitest`"),
        ("Unit tests run on Vitest", "Unit tests run on Jest", "Jest", "has `vitest`"),
        ("The project needs Node 22", "The project needs Node 18", "Node 18", "has `node >=22`"),
        ("Unit tests run on Vitest", "Unit tests moved to Jest", "Vitest", "has `vitest`"),
    ],
)
def test_the_repository_says_which_value_holds_unless_a_change_is_announced(repo, old, new, doubted, grounds):
    manifest = {"devDependencies": {"vitest": "^3.0.0"}, "engines": {"node": ">=22"}}
    holding(repo, old, **{"package.json": json.dumps(manifest)})
    repo.learn(facts=[{"claim": new}])
    (proposal,) = repo.proposals()
    (removed,) = [line for line in proposal["diff"].splitlines() if line.startswith("-- ")]
    assert doubted in removed and grounds in repo.under("queue")


def test_without_its_model_the_run_goes_on_by_words_and_says_so(repo, tmp_path):
    require_module("onnxruntime")
    (tmp_path / "cache/memtend/all-MiniLM-L6-v2").mkdir(parents=True)
    repo.env |= {"MEMTEND_VECTORS": "1", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    holding(repo, "The API runs on port 3000", "The web framework is Flask")
    for text in ("The API now runs on 8080", "The service is built on Flask"):
        repo.run("remember", text, "--today", "2026-06-07")
    assert "by their words alone" in repo.run("consolidate", "--today", "2026-06-07").stderr
    assert repo.proposal("-- The API runs on port 3000")
