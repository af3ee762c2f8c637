import pytest

from tests.support.repo import TODAY
from tests.support.samples import capture, correction


def health(repo, *records):
    repo.write("state/corrections.md", "".join(records))
    return repo.json("health", "--today", TODAY)


def promoted(number, on, skill="review"):
    return correction(
        number, "Be brief", "process", skill=skill, status="promoted", resolved=on, resolution="memory/p.md"
    )


def test_every_record_in_the_window_counts_by_iso_week_whatever_its_status(repo):
    days = {"20260412": "open", "20260413": "dismissed", "20260531": "promoted", "20260601": "open", "20260607": "open"}
    report = health(repo, *(correction(f"{day}-1", "Be brief", "voice", status=status) for day, status in days.items()))
    assert report["tags"]["#voice"] == {"count": 4, "rate": 0.5, "weeks": {"2026-W16": 1, "2026-W22": 1, "2026-W23": 2}}


def test_a_correction_still_in_its_capture_counts_and_has_no_rate_under_the_floor(repo):
    repo.write("log/runs/a.md", capture("2026-06-01", corrections=[{"delta": "Be brief", "tags": "voice"}]))
    assert health(repo)["tags"]["#voice"] == {"count": 1, "rate": None, "weeks": {"2026-W23": 1}}


def test_a_promotion_after_which_corrections_fall_is_not_stuck(repo):
    before = [promoted(f"2026050{n}-1", "2026-05-10") for n in (1, 2)]
    report = health(repo, *before, correction("20260512-1", "Be brief", "process"))
    assert report["promotions"] == [
        {"tag": "#process", "path": "instance/memory/p.md", "date": "2026-05-10", "recurrences": 1}
    ]
    assert report["flags"] == []


def test_two_stuck_promotions_of_one_tag_suggest_mistagging(repo):
    records = [promoted(f"20260501-{skill}", "2026-05-10", skill) for skill in "ab"]
    records += [correction(f"20260512-{skill}", "Be brief", "process", skill=skill) for skill in "ab"]
    assert {flag["kind"] for flag in health(repo, *records)["flags"]} == {"stuck", "mistagging"}
    assert (
        "Either the rule is poor, or the corrections have the wrong tag" in repo.run("health", "--today", TODAY).stdout
    )


def test_a_young_instance_is_told_that_few_promotions_are_normal(week):
    assert "normal" in week.run("health", "--today", "2026-04-20").stdout
    assert "normal" not in week.run("health", "--today", TODAY).stdout


def test_budgets_aged_facts_and_the_age_of_the_queue_are_shown(week):
    week.consolidate()
    text = week.run("health", "--today", "2026-06-10").stdout
    assert all(
        part in text for part in ("of 1,500 boot tokens", "voice.md 10%", "1 fact has aged", "the oldest for 3 days")
    )


@pytest.mark.parametrize(
    ("later", "today", "is_stuck"),
    [
        ("You pushed and the formatter had not run", "2026-05-31", True),
        ("Run the formatter before pushing", "2026-05-30", False),
        ("Run the tests before pushing", "2026-05-31", False),
        ("Read the mockup before building a screen", "2026-05-31", False),
    ],
)
def test_stuck_takes_three_whole_weeks_and_a_correction_about_the_same_thing(repo, later, today, is_stuck):
    done = {"status": "promoted", "resolved": "2026-05-10", "resolution": "memory/p.md"}
    rule = correction("20260509-1", "Run the formatter before pushing", "process", **done)
    repo.write("state/corrections.md", rule + correction("20260512-1", later, "process"))
    assert bool(repo.json("health", "--today", today)["flags"]) == is_stuck


def test_a_rule_has_not_held_while_no_agent_is_given_it(repo):
    repo.run("correct", "Run the formatter before pushing", "--tag", "process", "--rule", "--today", "2026-05-01")
    repo.consolidate(today="2026-05-02")
    assert "not given to any agent" in repo.run("health", "--today", TODAY).stdout
    repo.run("connect", "claude")
    assert "held so far" in repo.run("health", "--today", TODAY).stdout
    newer = (f"- Take step {n} before a release (confirmed, 2026-06-01)\n" for n in range(300))
    repo.append("memory/procedural/general.md", "".join(newer))
    repo.write("memory/procedural/review.md", "- Check rollbacks\n")
    report, boot = repo.json("health", "--today", TODAY), repo.boot()
    missing = [rule["text"] for rule in report["not_given"]]
    assert "Run the formatter before pushing" in missing and not any(text in boot for text in missing)
    assert report["given_on_request"] == ["review"] and "held so far" not in repo.run("health", "--today", TODAY).stdout
