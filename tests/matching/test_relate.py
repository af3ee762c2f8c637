"""How a new statement stands to an old one."""

import pytest

from memtend.matching.index import FactGroup
from memtend.matching.judge import Judge
from memtend.matching.outdated import Clues
from memtend.matching.relate import Certainty, Relation, Verdict, relate, replaced_among
from memtend.memory.facts.fact import Fact

KIM = "memory/semantic/people/kim.md"


@pytest.mark.parametrize(
    ("old", "new", "relation", "certainty"),
    [
        ("Don't squash commits.", "do not squash the commits", "same", "certain"),
        (Fact("Kim likes tea", path=KIM), Fact("She likes tea", path=KIM), "same", "certain"),
        ("Always run the tests", "Run tests", "same", "likely"),
        (Fact("8080", "port"), Fact("9090", "port"), "replaces", "certain"),
        (Fact("Title: VP"), Fact("Title: CTO"), "replaces", "likely"),
        ("Squash commits", "Never squash commits", "contradicts", "likely"),
        (Fact("Enable the cache in CI"), Fact("Disable the cache in CI"), "replaces", "likely"),
        ("Lint before you test", "Lint after you test", "contradicts", "likely"),
        ("Ask twelve reviewers", "Ask five reviewers", "contradicts", "likely"),
        (Fact("8080", "api_port"), Fact("8080", "proxy_port"), "unrelated", "likely"),
        ("Restart the container", "Restart the contact", "unrelated", "likely"),
    ],
)
def test_a_pair_gets_a_relation_and_a_certainty(old, new, relation, certainty):
    assert relate(old, new) == Verdict(Relation(relation), Certainty(certainty))


def test_a_wrong_value_names_a_fact_for_certain_only_if_no_other_holds_it():
    cache, queue = Fact("The cache is Redis"), Fact("The job cache is Redis")
    new, clues = Fact("The cache is Valkey"), Clues(wrong="Redis", right="Valkey")
    assert relate(cache, new, clues) == Verdict(Relation.REPLACES, Certainty.CERTAIN)
    likely = Verdict(Relation.REPLACES, Certainty.LIKELY)
    assert replaced_among(FactGroup("project", [cache, queue]), new, clues, Judge()) == {cache: likely, queue: likely}
