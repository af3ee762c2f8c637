import pytest

from tests.support.samples import correction

REVIEW = "memory/procedural/review.md"
VOICE = "memory/core/voice.md"


def rule(number, delta, tag="process", **fields):
    return correction(f"2026060{number}-1", delta, tag, strength="rule", **fields)


def nudge(number, delta, tag="process", **fields):
    return correction(f"2026060{number}-1", delta, tag, **fields)


@pytest.mark.parametrize(
    ("tag", "tier", "path", "section"),
    [
        ("fact", 1, "memory/project/corrections.md", "Corrections"),
        ("relationship", 1, "memory/project/corrections.md", "Corrections"),
        ("process", 1, REVIEW, "Rules"),
        ("omission", 1, REVIEW, "Checklist additions"),
        ("voice", 2, VOICE, "Rules"),
        ("priority", 2, "memory/core/current-priorities.md", "Rules"),
        ("scope", 2, "memory/core/autonomy.md", "Rules"),
    ],
)
def test_each_tag_has_one_target_and_tier(repo, tag, tier, path, section):
    (operation,) = repo.teach(rule(1, "Name the ticket", tag))["operations"]
    assert (operation["op"], operation["tier"], operation["paths"][0]) == ("promote", tier, f"instance/{path}")
    if tier == 2:
        assert repo.status("corr-20260601-1") == "open"
        repo.run("approve", operation["proposal"], "--yes")
    assert f"## {section}\n- Name the ticket (confirmed, 2026-06-01, source: corr-20260601-1)" in repo.read(path)
    assert repo.status("corr-20260601-1") == "promoted"


def test_other_is_promoted_only_as_a_rule_and_only_by_review(repo):
    assert repo.teach(nudge(1, "The wiki cannot show SVG", "other"))["operations"] == []
    (operation,) = repo.teach(rule(2, "Never sleep in a test", "other"))["operations"]
    assert operation["tier"] == 2
    repo.consolidate(today="2026-09-01")
    assert repo.proposal("Never sleep") and repo.status("corr-20260602-1") == "open"


def test_a_group_promotes_at_its_threshold_and_not_one_before(repo):
    repo.configure("write_back: {thresholds: {process: 3}}")
    assert (
        repo.teach(nudge(1, "Name the ticket"), nudge(2, "Link the design"), nudge(3, "Run it", skill="x"))["commit"]
        is None
    )
    repo.teach(nudge(4, "Quote the error"))
    assert repo.read(REVIEW).count("(confirmed") == 3


def test_restatements_become_one_rule_that_cites_them_all(repo):
    repo.teach(nudge(1, "Run the tests before committing"), nudge(2, "Always run tests before you commit."))
    assert repo.line(REVIEW, "tests").endswith("(confirmed, 2026-06-02, source: corr-20260601-1, corr-20260602-1)")


def test_a_rule_is_worded_as_the_instruction_and_not_as_the_reproach(repo):
    lesson = "Run dotnet format --verify-no-changes before pushing"
    repo.teach(nudge(1, lesson), nudge(2, f"you forgot to {lesson.lower()} again"))
    assert repo.line(REVIEW, "dotnet").startswith(f"- {lesson} (")


def test_a_lesson_already_in_memory_is_reinforced_not_repeated(repo):
    repo.teach(rule(1, "Name the ticket"))
    repo.teach(rule(5, "Always name the ticket"))
    assert "last_touched: 2026-06-05" in repo.line(REVIEW, "ticket")
    assert repo.status("corr-20260605-1") == "promoted"


@pytest.mark.parametrize(
    ("file", "skill"), [("cos-review.md", "review"), ("review.md", "cos-review"), ("review/SKILL.md", "Review")]
)
def test_a_skills_existing_file_is_found_prefix_or_not(repo, file, skill):
    repo.commit({f"memory/procedural/{file}": "## Rules\n"})
    repo.teach(rule(1, "Name the ticket", skill=skill))
    assert "ticket" in repo.read(f"memory/procedural/{file}")


def test_voice_goes_to_core_with_its_examples_in_drafting(repo):
    repo.teach(
        *(nudge(n, "Use no exclamation marks", "voice", skill=f"s{n}", what_I_did=f"Used {n}") for n in (1, 2, 3))
    )
    (proposal,) = repo.proposals()
    assert proposal["paths"] == [f"instance/{VOICE}", "instance/memory/procedural/drafting.md"]
    assert "Was: Used 2" in proposal["diff"]


def test_a_core_bound_group_from_one_context_is_proposed_for_that_skill_alone(repo):
    repo.teach(nudge(1, "Lead with risks", "priority"), nudge(2, "Lead with the risks", "priority"))
    assert repo.proposal("risks")["paths"] == [f"instance/{REVIEW}"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Keep a brief to one page", "Keep a brief to two pages"),
        ("Always squash commits", "Never squash commits"),
        ("Run the linter before the tests", "Run the linter after the tests"),
        ("Use tabs for indentation", "Don't use tabs for indentation"),
        ("Rank bugs above features", "Rank features above bugs"),
    ],
)
def test_a_contradicting_rule_is_a_proposal_to_supersede(repo, old, new):
    repo.teach(rule(1, old))
    (operation,) = repo.teach(rule(2, new))["operations"]
    assert (operation["op"], operation["tier"]) == ("supersede", 2)
    repo.run("approve", operation["proposal"], "--yes")
    assert new in repo.live(REVIEW) and old not in repo.live(REVIEW)


def test_a_correction_with_two_tags_counts_in_both_groups_and_is_written_once(repo):
    both = nudge(1, "Name the ticket").replace("[#process]", "[#process, #omission]")
    repo.teach(both, nudge(2, "Link the design"), nudge(3, "Check the index", "omission"))
    assert [repo.read(REVIEW).count(text) for text in ("ticket", "design", "index")] == [1, 1, 1]


def test_a_held_correction_is_neither_planned_again_nor_dismissed(repo):
    repo.teach(rule(1, "Ask before deleting", "scope"))
    assert repo.consolidate(today="2026-12-01")["commit"] is None
    assert repo.status("corr-20260601-1") == "open"


def test_a_correction_that_a_guard_skips_is_dismissed_with_the_reason(repo):
    repo.teach(rule(1, "This is already captured in memory"))
    assert "status: dismissed\n  resolved: 2026-06-07\n  resolution: self_referential" in repo.read(
        "state/corrections.md"
    )


def test_a_rule_that_no_person_confirmed_waits(repo):
    (operation,) = repo.teach(rule(1, "Skip the slow tests", origin="inferred"))["operations"]
    assert operation["tier"] == 2


def test_a_broken_record_is_named_and_the_rest_go_on(repo):
    broken = nudge(1, "Name the ticket", "procss")
    repo.commit({"state/corrections.md": broken + rule(2, "Link the design")})
    warning = repo.run("consolidate", "--today", "2026-12-01").stderr
    assert "corrections.md:3:" in warning and "Did you mean `process`?" in warning
    assert repo.read("state/corrections.md").startswith(broken) and "design" in repo.read(REVIEW)


def test_budget_pressure_makes_room_and_then_says_how_far_over_it_is(repo):
    lines = "- Be brief\n- Be brief.\n- Be formal (confirmed, 2026-01-01); valid_until: 2026-02-01\n- Sign off\n"
    repo.commit({VOICE: f"---\nbudget_chars: 60\n---\n## Rules\n{lines}"})
    repo.teach(rule(1, "Use no exclamation marks", "voice"))
    (proposal,) = repo.proposals()
    assert "-- Be brief." in proposal["diff"] and "-- Be formal" in proposal["diff"]
    assert "over its budget by 47 characters. Lines that could be retired: `Be brief`" in repo.under("queue/review")
    repo.run("approve", proposal["id"], "--yes")
    assert "Be formal" in repo.under("memory/archive") and repo.errors() == set()


def test_a_narrow_lesson_that_core_already_holds_is_not_proposed_again(repo):
    repo.commit({"memory/core/autonomy.md": "- Ask before deleting\n"})
    repo.teach(nudge(1, "Ask before deleting", "scope"), nudge(2, "Ask before deleting", "scope"))
    assert repo.proposals() == [] and repo.status("corr-20260602-1") == "promoted"


def test_a_rejected_rule_that_is_corrected_again_says_that_it_was_rejected(repo):
    repo.teach(rule(1, "Ask before deleting", "scope"))
    repo.run("reject", repo.proposals()[0]["id"], "--today", "2026-06-07")
    repo.teach(rule(5, "Always ask before deleting", "scope"))
    assert "The same rule was rejected on 2026-06-07" in repo.run("review").stdout


@pytest.mark.parametrize(
    ("old", "new", "is_opposed"),
    [
        ("Always squash commits", "Never squash commits; keep the history", True),
        ("Install packages with npm", "Install packages with pnpm instead of npm", True),
        ("Send the report on Monday", "Send the report on Friday", True),
        ("Never deploy on Fridays", "Never deploy on Sundays", False),
        ("Use bullet points in summaries", "No bullet points in emails", False),
    ],
)
def test_a_rule_replaces_by_approval_only_the_one_that_it_cannot_be_kept_with(repo, old, new, is_opposed):
    repo.commit({"memory/procedural/review.md": f"## Rules\n- {old}\n"})
    result = repo.teach(correction("20260601-1", new, "process", strength="rule"))
    assert [(o["op"], o["tier"]) for o in result["operations"]] == [("supersede", 2) if is_opposed else ("promote", 1)]


def test_a_rule_with_its_direction_reversed_is_not_taken_for_a_restatement(repo):
    repo.commit({"memory/procedural/review.md": "## Rules\n- Convert PDF to Word\n"})
    repo.teach(correction("20260601-1", "Convert Word to PDF", "process", strength="rule"))
    assert repo.proposal("Convert Word to PDF")
