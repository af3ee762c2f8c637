"""A team of sample people uses memtend every week for two years. The weeks are seeded, and nothing is timed.

To read the memory that results, and see each quarter's run time: python -m tests.promises.test_two_years FOLDER
"""

import random
import sys
import time
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from unittest import mock

import pytest

from memtend.consolidation.intake import pending as intake
from tests.support.repo import WEEK, Repo
from tests.support.samples import capture, fact

WEEKS = 104
PEOPLE = ("mara-voss", "jonas-lind", "ines-duarte", "tomas-holt", "aiko-imai", "femi-novak")
SERVICES = ("billing", "search", "mailer", "ledger", "gateway", "importer", "portal", "scheduler")
AREAS = ("tax rules", "refunds", "credit notes", "usage pricing", "dunning", "exports", "audit logs", "onboarding")
LESSONS = {
    "process": ("Link the ticket in each pull request", "Run the linter before the tests", "Quote the failing line"),
    "omission": ("Check that each migration has a rollback", "Check the changelog entry", "Look for missing indexes"),
    "voice": ("Use no exclamation marks", "Start an update with its result", "Write numbers as digits"),
    "priority": ("Rank invoice accuracy above new features", "Fix flaky tests before adding more"),
    "scope": ("Ask before deleting a branch", "Ask before changing a price"),
    "other": ("The wiki cannot show SVG",),
}
SKILLS = ("code-review", "deploy", "status-update")


@dataclass
class Week:
    is_quiet: bool
    commit: str | None
    parsed: int  # capture files that the run read
    seconds: float
    waiting: int
    returned: set = field(default_factory=set)
    upkeep: set = field(default_factory=set)
    boot: str = ""


def session(rng, day, number):
    service, person, area = rng.choice(SERVICES), rng.choice(PEOPLE), rng.choice(AREAS)
    tag = rng.choice(list(LESSONS))
    lesson = {"delta": rng.choice(LESSONS[tag]), "tags": tag, "skill": rng.choice(SKILLS)}
    facts = [
        {"claim": f"Is the contact for {area}", "entity": f"people/{person}"},
        {"claim": f"May be interested in {area}", "entity": f"people/{person}", "origin": "inferred"},
        {"claim": f"The vendor's {service} API is rate limited", "source": f"https://example.test/{service}"},
        {"claim": f"The {service} service handles {area}"},
    ]
    return capture(
        day,
        summary=f"Worked on {area} in the {service} service.",
        facts=rng.sample(facts, 2),
        operations=[fact(f"{service}_version", f"The {service} service runs release {number // 60 + 1}")],
        loops={
            "opened": [f"Follow up on ticket {number}"],
            "closed": [f"Follow up on ticket {number - 3}"] * (number > 3),
        },
        corrections=[lesson] * (rng.random() < 0.5),
    )


def simulate(repo):
    rng, sessions, decided, weeks = random.Random(1), 0, set(), []
    for number in range(1, WEEKS + 1):
        sunday, is_quiet = date(2026, 6, 7) + timedelta(weeks=number), number % 13 == 0
        for weekday in () if is_quiet else (5, 3, 2):
            sessions += 1
            day = sunday - timedelta(weekday)
            repo.write(f"log/runs/{day}-work.md", session(rng, day, sessions))
        started = time.perf_counter()
        with mock.patch.object(intake, "read_captures", wraps=intake.read_captures) as reader:
            result = repo.consolidate(today=sunday)
        waiting = [proposal["id"] for proposal in repo.proposals()]
        week = Week(is_quiet, result["commit"], reader.call_count, time.perf_counter() - started, len(waiting))
        week.returned = decided.intersection(waiting)
        week.upkeep = {(operation["op"], operation["tier"]) for operation in result["operations"]}
        for name in waiting if number % 3 == 0 else ():
            if not repo.run(rng.choice(["approve", "reject"]), name, "--yes", "--today", sunday, ok=(0, 2)).returncode:
                decided.add(name)
        week.boot = repo.run("boot", "--today", sunday).stdout if is_quiet else ""
        weeks.append(week)
    return weeks


@pytest.mark.heavy
def test_two_years_of_weekly_use_leave_memory_small_and_the_queue_short(week):
    weeks = simulate(week)
    assert max(len(one.boot.encode()) for one in weeks) <= 1500 * 4
    assert max(one.waiting for one in weeks) <= 12
    assert not any(one.returned for one in weeks)
    # With no new capture, a commit is for what time has made due, or for a question on a line that was just approved.
    due = {("decay", 1), ("prune", 1), ("prune", 2), ("supersede", 2)}
    assert all(one.upkeep <= due and bool(one.upkeep) == bool(one.commit) for one in weeks if one.is_quiet)
    assert max(one.parsed for one in weeks[52:]) <= max(one.parsed for one in weeks[:13])
    assert week.live("memory/project/project.md").count("billing service runs release") == 1
    assert week.errors() == set()


if __name__ == "__main__":
    history = simulate(Repo.create(Path(sys.argv[1]).absolute(), copy=WEEK))
    for start in range(0, WEEKS, 13):
        quarter = history[start : start + 12]
        median = sorted(one.seconds for one in quarter)[6]
        print(f"quarter {start // 13 + 1}: {median:.2f} s a run, at most {max(one.waiting for one in quarter)} waiting")
