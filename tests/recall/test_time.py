import pytest

PROJECT = "memory/project/project.md"


def boot_on(repo, day):
    return repo.run("boot", "--today", day).stdout


@pytest.mark.parametrize("is_consolidated", [False, True])
@pytest.mark.parametrize(
    "said",
    [
        ("Deploys are frozen this week", "--until", "2026-06-05"),
        ("Releases are on hold while main is frozen", "--until", "2026-06-05"),
        ("Deploys are frozen until 2026-06-05",),
        ("Deploys are frozen until Friday",),
    ],
)
def test_a_fact_is_live_to_the_end_of_its_last_day(repo, said, is_consolidated):
    repo.run("remember", *said, "--today", "2026-06-01")
    if is_consolidated:
        repo.consolidate(today="2026-06-01")
    assert "until 2026-06-05" in boot_on(repo, "2026-06-05")
    assert not repo.json("recall", "frozen", "--as-of", "2026-06-06", "--today", "2026-06-05")["hits"]
    assert "frozen" not in boot_on(repo, "2026-06-06")
    assert not repo.json("recall", "frozen", "--today", "2026-06-06")["hits"]


def test_consolidation_stamps_a_fact_that_has_ended_and_it_stays_readable(repo):
    repo.run(
        "remember", "Deploys are frozen", "--until", "2026-06-05", "--origin", "confirmed", "--today", "2026-06-01"
    )
    repo.consolidate(today="2026-06-05")
    assert "valid_until" not in repo.read(PROJECT)
    repo.consolidate(today="2026-06-10")
    assert "; valid_until: 2026-06-06" in repo.read(PROJECT)
    assert repo.json("recall", "frozen", "--as-of", "2026-06-05")["hits"]


@pytest.mark.parametrize("first", [(), ("--until", "2026-06-30")])
def test_saying_it_again_with_an_end_sets_that_end(repo, first):
    repo.run("remember", "Deploys are frozen", *first, "--today", "2026-06-01")
    repo.consolidate(today="2026-06-01")
    repo.run("remember", "Deploys are frozen", "--until", "2026-06-05", "--today", "2026-06-02")
    assert boot_on(repo, "2026-06-03").count("frozen") == 1 and "frozen" not in boot_on(repo, "2026-06-06")


def test_an_end_in_the_past_is_refused(repo):
    refused = repo.run("remember", "Deploys are frozen", "--until", "2026-05-01", "--today", "2026-06-01", ok=(2,))
    assert "ended already" in refused.stderr


def test_a_relative_day_comes_with_the_day_on_which_it_was_said(repo):
    repo.run("remember", "The payments freeze starts next Monday", "--today", "2026-03-04")
    assert "starts next Monday (said on 2026-03-04)" in repo.boot()
