"""The tree that a review branch should have, for any ticks and any edits by the reviewer."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend.checks.gate import check_change
from memtend.memory.diff import render_diff
from memtend.memory.edit import Edit, deletion_of
from memtend.memory.proposals import Proposal, create_proposal_edit
from memtend.memory.snapshot import Snapshot
from memtend.review.merge import Overlap, merge_contents
from memtend.review.outcome import Ending, ReviewOutcome, settled
from memtend.review.reconcile import reconcile
from memtend.review.reviewer_edits import ReviewerEdits, read_branch
from tests.support.repo import CONFIG
from tests.support.samples import fake_token

DAY = date(2026, 6, 7)
CORE, SKILL, SOURCE = "memory/core/autonomy.md", "memory/procedural/deploy.md", "memory/sources/call.md"
NAMES = ("a", "b", "c", "d", "e", "f")


def make_base(line_end="\n"):
    files = {"config.md": CONFIG, CORE: "# Autonomy\n\n## Rules\n- Old rule\n- Kept rule\n", SOURCE: "Notes\n"}
    base = Snapshot({path: text.replace("\n", line_end).encode() for path, text in files.items()})
    edits = (
        Edit(CORE, "Rules", add=("- Ask before a migration",)),
        Edit(CORE, "Rules", add=("- Never page at night",)),
        Edit(CORE, "Rules", remove=("- Old rule",), add=("- New rule",)),
        Edit(SKILL, "Rules", add=("- Tag the release",), preamble=("# Deploy",)),
        Edit(SKILL, "Rules", add=("- Watch the graphs",), preamble=("# Deploy",)),
        deletion_of(base.document(SOURCE)),
    )
    proposals = (
        Proposal(name, "pending", "promote", DAY, "Change", render_diff(base, [edit]))
        for name, edit in zip(NAMES, edits, strict=True)
    )
    return flat(base.with_edits(map(create_proposal_edit, proposals)))


def files_of(snapshot):
    return {path: snapshot.read(path) for path in snapshot.paths}


def flat(snapshot):
    return Snapshot(files_of(snapshot))


def opened(base, ticks=None):
    return flat(reconcile(base, base.queue, ticks or {}, ReviewerEdits(), DAY).tree)


def synced(ground, tip, ticks, onto=None):
    proposals, edits = read_branch(ground, tip, NAMES, {*ground.paths, *tip.paths})
    return flat(reconcile(onto or ground, proposals, ticks, edits, DAY).tree)


def edited(snapshot, old, new, path=CORE):
    assert old.encode() in snapshot.read(path)
    return flat(snapshot.with_changes({path: snapshot.read(path).replace(old.encode(), new.encode())}))


def rules(snapshot):
    return [line[2:] for line in snapshot.document(CORE).lines if line.startswith("- ")]


def policy_errors(before, after):
    findings = check_change(before, after, {*before.paths, *after.paths}, ("policy",))
    return [finding for finding in findings if finding.severity == "error"]


ANY_TICKS = st.fixed_dictionaries(dict.fromkeys(NAMES, st.booleans()))


@given(st.lists(ANY_TICKS, min_size=1, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_only_the_last_ticks_matter_and_the_result_passes_the_gate(history, line_end):
    base = make_base(line_end)
    tip = opened(base)
    for ticks in history:
        tip = synced(base, tip, ticks)
    assert files_of(tip) == files_of(opened(base, history[-1]))
    assert policy_errors(base, tip) == []


@given(st.lists(ANY_TICKS, min_size=1, max_size=3))
def test_a_reviewers_own_line_outlives_any_ticks_and_a_rewording_follows_its_tick(history):
    base = make_base()
    tip = edited(opened(base), "a migration\n", "a production migration\n- Their own rule\n")
    for ticks in history:
        tip = synced(base, tip, ticks)
        assert "Their own rule" in rules(tip) and "Ask before a migration" not in rules(tip)
        assert ("Ask before a production migration" in rules(tip)) is ticks["a"]
        assert policy_errors(base, tip) == []
    assert files_of(synced(base, tip, history[-1])) == files_of(tip)


def test_two_neighbouring_rewordings_each_go_to_their_own_proposal():
    base = make_base()
    tip = synced(base, edited(edited(opened(base), "a migration", "any upgrade"), "at night", "on Sundays"), {})
    assert "any upgrade" in tip.queue.proposals["a"].approved_diff
    assert "on Sundays" in tip.queue.proposals["b"].approved_diff
    assert tip.queue.proposals["a"].diff == base.queue.proposals["a"].diff


def test_a_line_that_was_only_moved_goes_when_it_is_unticked():
    base = make_base()
    moved = edited(
        edited(opened(base), "- Never page at night\n", ""), "## Rules\n", "## Rules\n- Never page at night\n"
    )
    assert rules(synced(base, moved, {}))[0] == "Never page at night"
    assert "Never page at night" not in rules(synced(base, moved, {"b": False}))


def test_taking_an_edit_out_by_hand_rejects_it_even_while_it_is_ticked():
    base = make_base()
    tip = edited(opened(base), "- New rule", "- Old rule").with_changes({SOURCE: base.read(SOURCE)})
    after = synced(base, flat(tip), dict.fromkeys(NAMES, True))
    assert [proposal.id for proposal in after.queue.having("rejected")] == ["c", "f"]
    assert "Old rule" in rules(after) and SOURCE in after


def test_a_proposal_whose_line_changed_on_the_base_goes_stale_and_the_rest_stay():
    base = make_base()
    after = synced(base, opened(base), {}, onto=edited(base, "Old rule", "Older rule"))
    assert after.queue.proposals["c"].status == "stale"
    assert rules(after) == ["Older rule", "Kept rule", "Ask before a migration", "Never page at night"]
    assert "New rule" not in rules(synced(edited(base, "Old rule", "Older rule"), after, {}, onto=base))


def test_a_line_that_both_the_reviewer_and_the_base_changed_is_left_to_a_person():
    base = make_base()
    with pytest.raises(Overlap, match=CORE):
        synced(base, edited(opened(base), "Kept", "Their"), {}, onto=edited(base, "Kept", "Our"))


@given(ANY_TICKS)
def test_unticks_that_were_merged_too_early_are_taken_back_deleted_files_included(ticks):
    base = make_base()
    tip = opened(base)
    after, failures = settled(tip, ReviewOutcome(1, Ending.MERGED, ticks, tip.queue.proposals, base), DAY)
    wanted = opened(base, ticks)
    assert failures == [] and policy_errors(tip, after) == []
    assert (after.read(CORE), after.read(SOURCE)) == (wanted.read(CORE), wanted.read(SOURCE))
    assert {proposal.id: proposal.status == "approved" for proposal in after.queue} == ticks


@pytest.mark.parametrize("ending", [Ending.MERGED, Ending.REFUSED])
def test_a_secret_in_a_reviewers_wording_is_not_copied_to_the_base(ending):
    ground = make_base()
    tip = edited(opened(ground), "a migration\n", f"a migration with {fake_token()}\n")
    proposals = {proposal.id: proposal for proposal in read_branch(ground, tip, NAMES, ())[0]}
    base = tip if ending == Ending.MERGED else Snapshot({"config.md": CONFIG.encode()})
    after, _ = settled(base, ReviewOutcome(1, ending, dict.fromkeys(NAMES, True), proposals, ground), DAY)
    recorded = after.queue.proposals["a"].approved_diff
    assert "a migration with" in recorded and fake_token() not in recorded


def test_an_untick_is_taken_back_even_when_the_branch_is_lost():
    after, _ = settled(opened(make_base()), ReviewOutcome(1, Ending.MERGED, {"a": True, "b": False}), DAY)
    assert rules(after) == ["New rule", "Kept rule", "Ask before a migration"]


def test_an_untick_that_cannot_be_taken_back_is_reported_and_changes_nothing():
    base = make_base()
    tip = opened(base)
    moved_on = edited(tip, "at night", "ever")
    after, (failure,) = settled(moved_on, ReviewOutcome(1, Ending.MERGED, {"b": False}, tip.queue.proposals, base), DAY)
    assert "by hand" in failure and files_of(after) == files_of(moved_on)


@pytest.mark.parametrize(
    ("ticks", "corrections", "status"),
    [
        ({"old": False}, ("corr-1",), "rejected"),
        ({"old": False}, ("corr-1", "corr-2"), "pending"),
        ({"old": True}, ("corr-1",), "pending"),
    ],
)
def test_an_untick_of_a_stale_proposal_rejects_its_replacement_unless_that_has_new_evidence(ticks, corrections, status):
    base = make_base()
    stale = replace(base.queue.proposals["c"], id="old", status="stale", corrections=("corr-1",))
    fresh = replace(stale, id="new", status="pending", corrections=corrections)
    after, _ = settled(
        flat(base.with_edits(map(create_proposal_edit, (stale, fresh)))), ReviewOutcome(1, Ending.MERGED, ticks), DAY
    )
    assert after.queue.proposals["new"].status == status and after.queue.proposals["c"].is_waiting


@pytest.mark.parametrize(
    ("ancestor", "ours", "theirs", "result"),
    [
        (b"a\n", b"a\nours\n", b"a\ntheirs\n", b"a\ntheirs\nours\n"),
        (b"a", b"a\nours", b"a\ntheirs", b"a\ntheirs\nours"),
        (b"a\nb\n", b"A\nb\n", b"a\nB\n", b"A\nB\n"),
        (b"a\nb\nc\n", b"A\nb\nc\n", b"A\nb\nC\n", b"A\nb\nC\n"),
        (b"a\n", None, b"a\n", None),
    ],
)
def test_changes_that_only_touch_are_merged(ancestor, ours, theirs, result):
    assert merge_contents(ancestor, ours, theirs) == result
