"""Keys and entities that differ only in a sign or a dot are two."""

import pytest

from memtend.consolidation.operation import subject_of
from memtend.memory.facts.fact import Fact, fact_line
from memtend.memory.facts.reader import parse_fact
from memtend.text.names import fold_key, unsigned_key
from tests.support.repo import TODAY
from tests.support.samples import capture, fact

PROJECT = "memory/project/project.md"
KEYS = ["c_std", "c++_std", "c#_std", "age<18", "age>18", "age>=18", "age=18", "age!=18", "utc+1", "utc-1", ">5 users"]


def remember(repo, text, *options):
    repo.run("remember", text, *options, "--today", TODAY)


def test_each_sign_makes_a_key_of_its_own_that_reads_back():
    folded = list(map(fold_key, KEYS))
    assert len(set(folded)) == len(KEYS)
    assert [parse_fact(fact_line(Fact("20", key))).key for key in folded] == folded
    assert list(map(unsigned_key, folded)) == list(map(unsigned_key, KEYS))


@pytest.mark.parametrize(
    ("typed", "key"),
    [("C++ Std", "c++_std"), ("age < 18", "age<18"), ("#deploy", "deploy"), ("bug#12", "bug_12"), ("a->b", "a_b")],
)
def test_spacing_and_marks_that_are_no_signs_still_fold(typed, key):
    assert fold_key(typed) == key


def test_a_new_value_replaces_only_that_of_its_own_sign(repo):
    remember(repo, "Clang builds the renderer", "--key", "c++_compiler")
    remember(repo, "Roslyn builds the launcher", "--key", "c#_compiler")
    repo.consolidate()
    remember(repo, "GCC 14", "--key", "C++ compiler")
    repo.consolidate()
    assert "Clang" not in repo.live(PROJECT) and "c#_compiler :: Roslyn" in repo.live(PROJECT)
    assert repo.proposals() == [] and repo.errors() == set()


@pytest.mark.parametrize("stored", ["c_compiler :: Clang builds the renderer", "c_compiler :: Clang, for all C++"])
def test_a_key_that_was_stored_without_its_sign_is_still_replaced(repo, stored):
    repo.commit({PROJECT: f"## Facts\n- {stored} (observed, 2026-05-01, source: chat)\n"})
    remember(repo, "GCC builds the renderer", "--key", "c++_compiler")
    repo.consolidate()
    assert "Clang" not in repo.live(PROJECT) and repo.proposals() == []


def test_a_stored_key_that_may_be_another_is_asked_about_and_can_be_forgotten(repo):
    repo.commit({PROJECT: "## Facts\n- c_std :: 11 (observed, 2026-05-01, source: chat)\n"})
    assert repo.json("forget", "c++_std", "--dry-run")["operations"]
    remember(repo, "20", "--key", "c++_std")
    repo.consolidate()
    assert "c_std :: 11" in repo.live(PROJECT) and repo.proposal("c_std :: 11")


def test_a_line_with_a_signed_key_keeps_the_ids_of_its_proposals():
    assert subject_of(parse_fact("- c++_std :: 20")) == subject_of(parse_fact("- c_std :: 20"))


def test_one_value_under_two_signs_in_one_capture_is_two_facts(repo):
    repo.apply(fact("c++_compiler", "Version 12"), fact("c#_compiler", "Version 12"))
    repo.consolidate()
    assert repo.live(PROJECT).count("Version 12") == 2


def test_a_capture_that_the_ledger_knows_without_its_sign_is_not_taken_again(repo):
    path = "log/runs/2026-06-01-work.md"
    repo.commit({path: capture("2026-06-01", facts=[{"claim": "Version 12", "key": "c_compiler"}])})
    repo.consolidate()
    repo.commit({path: repo.read(path).replace("c_compiler", "c++_compiler")})
    repo.consolidate()
    assert repo.read(PROJECT).count("Version 12") == 1


@pytest.mark.parametrize("names", [("v1.12", "v11.2"), ("api 1.12", "api 11.2"), ("rel_1_12", "rel_11_2")])
def test_versions_with_the_same_digits_are_two_entities(repo, names):
    for name, text in zip(names, ("Ships the importer", "Drops the old exporter"), strict=True):
        remember(repo, text, "--entity", f"releases/{name}")
        repo.consolidate()
    assert len(list((repo.instance / "memory/semantic/releases").iterdir())) == 2
    assert repo.proposals() == []
