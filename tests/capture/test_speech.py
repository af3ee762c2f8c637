"""What the rules make of everyday speech."""

import csv

import pytest

from memtend.agents.transcripts.turns import Author, Turn
from memtend.capture.extraction.said import Said
from memtend.capture.extraction.statements import statements
from memtend.capture.guards import screen
from tests.bench.capture import LABELLED
from tests.support.repo import TODAY
from tests.support.transcripts import session

_ITEMS = (Said.FACT, Said.DECISION, Said.CONSTRAINT, Said.CORRECTION)
with (LABELLED / "speech.tsv").open(encoding="utf-8", newline="") as file:
    SAMPLES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def saved(typed):
    found = (said for said in statements(Turn(Author.PERSON, typed)) if said.kind in _ITEMS)
    return [said.text for said in found if not screen(said.text, "project", confirmed=said.is_certain)]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["typed"][:30])
def test_a_decision_is_saved_and_talk_about_the_task_is_not(sample):
    if sample["saved"] == "-":
        assert saved(sample["typed"]) == []
    else:
        assert any(sample["saved"] in text for text in saved(sample["typed"]))


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("lets go with Postgres, set up the schema", "Go with Postgres"),
        ("fix the indentation, we use tabs", "We use tabs"),
        ("polling is too slow, let's switch to Redis streams", "Switch to Redis streams"),
        ("alwasy run the linter, then fix the footer", "Always run the linter"),
        ("before you push, always run the linter", "Before you push, always run the linter"),
        ("Merk dir: Tests laufen im Container", "Tests laufen im Container"),
        ("dont ever rename `dont_cache`", "Don't ever rename `dont_cache`"),
    ],
)
def test_the_decision_is_saved_without_the_request_beside_it(typed, text):
    assert saved(typed) == [text]


def test_a_brief_for_one_task_gives_only_what_says_that_it_lasts():
    brief = "Build the importer. " * 80 + "\nDon't use pandas.\nNever skip a row.\nFrom now on, dates are ISO 8601."
    assert saved(brief) == ["From now on, dates are ISO 8601"]


def test_a_choice_that_is_typed_above_a_long_paste_counts():
    assert saved("lets use pino for logging\n" + "WARN request took too long\n" * 200) == ["Use pino for logging"]


@pytest.mark.parametrize(
    "request_", ["let's use {}", "don't use {}", "do not use {} in the worker", "i want to use {}"]
)
def test_a_choice_or_a_ban_counts_only_if_it_names_something_that_outlasts_the_task(request_):
    for name in ("redis", "Quillbase", "`left-pad`", "the billing API"):
        assert saved(request_.format(name)), name
    for thing in ("the shared thing", "the blue icon", "option 2", "placeholders"):
        assert saved(request_.format(thing)) == [], thing


def test_a_pasted_list_of_rules_is_saved_only_on_request():
    rules = "\n".join(f"- Always close shard {number} on exit" for number in range(12))
    assert saved(rules) == []
    assert len(saved(f"Remember these:\n{rules}")) == 12


def test_what_is_only_plausible_is_inferred(repo):
    repo.run("extract", session(repo, "let's use Keycloak for login", "We decided on SQS for jobs."), "--today", TODAY)
    repo.consolidate()
    memory = repo.under("memory")
    assert "Use Keycloak for login (inferred" in memory and "We decided on SQS for jobs (confirmed" in memory


def test_a_session_that_gave_only_a_fact_has_no_summary(repo):
    result = repo.json("extract", session(repo, "Remember that tags are signed."))
    assert len(result["operations"]) == 1 and "summaries" not in result
