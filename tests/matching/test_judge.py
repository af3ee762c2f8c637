"""Which live lines a new one is thought to restate or outdate."""

import pytest

from memtend.matching import nearby
from memtend.matching.judge import Judge, Opinion
from memtend.matching.nearby import Nearby

MEMORY = (
    "Install packages with yarn",
    "The gateway listens on port 7000",
    "The service needs Python 3.9",
    "Noor owns the ledger, ask her first",
    "The default currency is EUR",
    "Use single quotes in TypeScript",
    "Lint: `make lint`",
    "`yarn build` - Build the web app",
    "Release tags are signed",
)


def doubted_by(new, lines=MEMORY, judge=None):
    return [match.old for match in (judge or Judge()).matches(new, Nearby(lines))]


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("We moved to pnpm", "Install packages with yarn"),
        ("The gateway now runs on 7443", "The gateway listens on port 7000"),
        ("The service needs Python 3.13", "The service needs Python 3.9"),
        ("Pavel owns the ledger now", "Noor owns the ledger, ask her first"),
        ("The default currency is CHF", "The default currency is EUR"),
        ("Use double quotes in TypeScript", "Use single quotes in TypeScript"),
        ("Lint: `just lint`", "Lint: `make lint`"),
        ("We sign release tags", "Release tags are signed"),
        ("Release tags are not signed", "Release tags are signed"),
    ],
)
def test_an_update_or_a_restatement_finds_its_line(new, old):
    assert doubted_by(new)[:1] == [old]


@pytest.mark.parametrize(
    "new",
    [
        "The mailer listens on port 2525",
        "Format: `make format`",
        "`yarn storybook` - Start the component gallery",
        "The gateway also listens on port 7443",
        "Release notes are written on Fridays",
        "",
        "!!!",
    ],
)
def test_a_sibling_or_a_remark_casts_no_doubt(new):
    assert doubted_by(new) == []


def test_one_more_line_of_a_numbered_list_replaces_none():
    assert doubted_by("Shard 3 is on port 7003", ["Shard 1 is on port 7001", "Shard 2 is on port 7002"]) == []


def test_an_opinion_on_an_open_pair_changes_the_outcome():
    old, new = "Invoices are mailed on the first of the month", "Bills get mailed out monthly"
    judge = Judge()
    assert doubted_by(new, [old], judge) == [] and (old, new) in judge.open_pairs
    assert doubted_by(new, [old], Judge({(old, new): Opinion(model_agrees=True)})) == [old]
    assert doubted_by(new, [old], Judge({(old, new): Opinion(cosine=0.9)})) == [old]


def test_a_search_among_many_lines_looks_closely_at_few(monkeypatch):
    lines = Nearby(f"Worker w{number} reads the queue q{number}" for number in range(3000))
    compared, closeness = [], Nearby._closeness
    monkeypatch.setattr(Nearby, "_closeness", lambda *args: compared.append(args) or closeness(*args))
    assert lines.nearest("Worker w77 reads the topic t9", 1)[0][0] == "Worker w77 reads the queue q77"
    assert len(compared) <= nearby._SHORTLIST


def test_a_line_that_is_there_twice_is_found_until_both_are_removed():
    lines = Nearby(["Tags are signed"] * 2)
    lines.remove("Tags are signed")
    assert lines.nearest("Sign tags", 1)
    lines.remove("Tags are signed")
    assert not lines.nearest("Sign tags", 1)
