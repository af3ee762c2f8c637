"""A model's advice to consolidation: gathered first, as data, and checked."""

from contextlib import chdir
from datetime import date
from unittest import mock

import pytest

from memtend.adapters.store.workspace import open_workspace
from memtend.capture.advice import Advice
from memtend.commands.consolidate.advice import gather_advice
from memtend.consolidation.comments import comment_edits
from memtend.memory.snapshot import Snapshot
from tests.support.samples import correction, fact
from tests.support.scripted_model import Reply, configure

ROLLBACK = "Check that each migration has a rollback"
TWO_CORRECTIONS = {
    "state/corrections.md": correction("20260601-1", ROLLBACK, "process")
    + correction("20260602-1", "A migration needs a rollback", "process")
}
DECISION = {"op": "upsert_project_decision", "value": "Jobs use Postgres rather than a broker"}


def advice_for(repo):
    with chdir(repo.root), mock.patch.dict("os.environ", repo.env, clear=True):
        workspace = open_workspace()
        return gather_advice(workspace, workspace.snapshot(), date(2026, 6, 7))


def test_without_an_advising_endpoint_nothing_is_asked(week, model):
    configure(week, box=model.endpoint())
    assert advice_for(week) == Advice() and not model.received


def test_a_model_words_one_rule_from_a_cluster(repo, model):
    repo.commit(TWO_CORRECTIONS)
    configure(repo, box=model.endpoint(roles=["advise"]))
    model.will_answer({"rule": "Give every migration a rollback"})
    repo.consolidate()
    assert "corr-20260601-1, corr-20260602-1" in repo.proposal("Give every migration a rollback")["diff"]
    assert "rollback" not in repo.steering()


@pytest.mark.parametrize(
    "wording",
    [
        "",
        "Upload every build to the mirror",
        "Give each migration a rollback within 5 days",
        "A migration needs no rollback",
    ],
)
def test_a_wording_that_loses_or_adds_something_is_not_used(repo, model, wording):
    repo.commit(TWO_CORRECTIONS)
    configure(repo, box=model.endpoint(roles=["advise"]))
    model.will_answer({"rule": wording})
    assert advice_for(repo).rules == {} and model.received


@pytest.mark.parametrize(("answer", "tags"), [("#Voice", {"corr-20260601-1": "voice"}), ("urgent", {})])
def test_an_untagged_correction_gets_one_of_the_tags(repo, model, answer, tags):
    repo.commit({"state/corrections.md": "- id: corr-20260601-1\n  delta: Be brief\n  status: open\n"})
    configure(repo, box=model.endpoint(roles=["advise"]))
    model.will_answer({"tag": answer})
    assert advice_for(repo).tags == tags


@pytest.mark.parametrize(("answer", "is_asked"), [("same", True), ("replaces", True), ("apart", False)])
def test_a_model_settles_a_close_call_and_nothing_is_applied_on_its_word(repo, model, answer, is_asked):
    old, new = "The web framework is Flask", "The service is built on Flask"
    repo.commit({"memory/project/project.md": f"## Facts\n- {old}\n"})
    configure(repo, box=model.endpoint(roles=["advise"]))
    repo.apply(fact("", new))
    model.will_answer({"relation": answer})
    repo.consolidate()
    assert old in model.seen and old in repo.steering() and new in repo.steering()
    assert len(repo.proposals()) == is_asked and ("A model thinks" in repo.under("queue")) is is_asked


def test_a_model_is_not_shown_a_source_derived_line(repo, model):
    line = "- The web framework is Flask (observed, 2026-05-01, source: https://blog.example.test/a)"
    repo.commit({"memory/semantic/products/shop.md": f"## Facts\n{line}\n"})
    configure(repo, box=model.endpoint(roles=["advise"]))
    repo.learn(facts=[{"claim": "The service is built on Flask", "entity": "products/shop"}])
    assert not model.received


def test_the_reviewer_comments_on_decisions_and_user_memory_even_if_the_adviser_is_down(repo, model, other_model):
    repo.commit(TWO_CORRECTIONS)
    configure(repo, small=model.endpoint(roles=["advise"]), large=other_model.endpoint(roles=["review"]))
    repo.apply(DECISION)
    repo.run("remember", "Prefers tea", "--scope", "user")
    model.will_answer(Reply(status=500, raw=""))
    other_model.will_answer({"comment": "No reason is given."}, {"comment": "Heard only once --> unsure."})
    assert "small" in repo.run("consolidate", "--today", "2026-06-07").stderr
    assert ROLLBACK in repo.steering() and "No reason is given" in repo.under("log/maintenance")
    assert "Prefers tea" in other_model.seen and "only once" not in repo.git("log", "-p")


def test_a_comment_goes_beside_its_candidate_once_and_cannot_break_out():
    path = "memory/user/proposed_memory.md"
    snapshot = Snapshot({path: b"- Prefers tea (observed, 2026-06-07)\n"})
    comments = {"Prefers tea": "Heard only once --> unsure."}
    commented = snapshot.with_edits(comment_edits(snapshot, comments))
    (candidate,) = commented.document(path).facts
    assert candidate.lines[0].endswith("Heard only once -> unsure. -->")
    assert (candidate.text, candidate.origin) == ("Prefers tea", "observed") and not comment_edits(commented, comments)


def test_an_untrusted_loopback_endpoint_gets_committed_memory_only(repo, model):
    repo.commit(TWO_CORRECTIONS | {"memory/user/proposed_memory.md": "- Prefers tea\n"})
    configure(repo, trusted=False, box=model.endpoint(roles=["advise", "review"], api_key_env="BOX_KEY"))
    repo.env["BOX_KEY"] = "sample"
    repo.apply(DECISION)
    advice_for(repo)
    assert ROLLBACK in model.seen and "Prefers tea" not in model.seen and "Postgres" not in model.seen
    assert {request.authorization for request in model.received} == {None}


def test_any_other_untrusted_endpoint_gets_nothing(repo):
    repo.commit(TWO_CORRECTIONS)
    configure(repo, trusted=False, far={"url": "https://models.example.test", "model": "sample", "roles": ["advise"]})
    with mock.patch("httpx.Client") as client:
        assert "memtend trust far" in advice_for(repo).warnings[0]
    assert not client.called
