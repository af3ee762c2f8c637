import pytest

from tests.support.repo import TODAY
from tests.support.samples import capture, correction, fact, fake_token

PROJECT = "memory/project/project.md"
KIM = "memory/semantic/people/kim.md"


def reasons(result):
    return [skip["reason"] for skip in result["skipped"]]


def test_a_fact_takes_its_captures_date_and_is_observed(repo):
    repo.learn("2026-05-30", facts=[{"claim": "CI runs nightly"}])
    assert repo.read(PROJECT) == "# Project\n\n## Facts\n- CI runs nightly (observed, 2026-05-30, source: work)\n"


@pytest.mark.parametrize(
    ("item", "path", "section"),
    [
        ({"section": "decisions"}, PROJECT, "Decisions"),
        ({"section": "Commands"}, "memory/project/environment.md", "Commands"),
        ({"scope": "shared", "section": "Terms"}, "memory/shared/shared.md", "Terms"),
        ({"scope": "agent"}, "memory/agents/hermes/lessons.md", "Lessons"),
        ({"entity": "[[people/Kim]]"}, KIM, "Facts"),
        ({"entity": "n/a"}, PROJECT, "Facts"),
    ],
)
def test_a_fact_lands_in_its_scope(repo, item, path, section):
    repo.learn(agent="Hermes", facts=[{"claim": "Builds are cached", **item}])
    assert f"## {section}\n- Builds are cached" in repo.read(path)


def test_an_agents_lesson_needs_an_agent(repo):
    assert reasons(repo.learn(facts=[{"claim": "Read the logs first", "scope": "agent"}])) == ["out_of_scope"]


def test_a_user_fact_becomes_a_candidate_and_stays_out_of_the_committed_changelog(repo):
    repo.learn(facts=[{"claim": "Prefers answers in Portuguese", "scope": "user"}])
    assert "Portuguese" in repo.read("memory/user/proposed_memory.md")
    assert "Portuguese" not in repo.changelog() + repo.git("show", "HEAD")
    assert repo.git("status", "--porcelain") == ""


def test_numbered_folders_are_used_in_place(repo):
    repo.commit({"02_agents/Hermes/lessons.md": "# Hermes\n", "memory/03_projects/project.md": "## Facts\n"})
    repo.learn(agent="hermes", facts=[{"claim": "Read the logs first", "scope": "agent"}, {"claim": "CI runs nightly"}])
    assert "logs first" in repo.read("02_agents/Hermes/lessons.md")
    assert "nightly" in repo.read("memory/03_projects/project.md")


def test_a_restated_fact_is_touched_and_keeps_its_origin(repo):
    repo.commit({PROJECT: "- The CI runs nightly (inferred, 2026-05-01, source: chat, flagged: 2026-05-30).\n"})
    repo.learn(facts=[{"claim": "CI runs nightly.", "origin": "observed"}])
    assert (
        repo.read(PROJECT) == "- The CI runs nightly (inferred, 2026-05-01, source: chat, last_touched: 2026-06-01).\n"
    )


def test_only_the_persons_confirmation_raises_an_origin(repo):
    repo.commit({PROJECT: "- CI runs nightly (inferred, 2026-05-01, source: chat, confidence: 30)\n"})
    repo.learn(facts=[{"claim": "CI runs nightly", "origin": "confirmed"}])
    assert repo.read(PROJECT) == "- CI runs nightly (confirmed, 2026-05-01, source: chat, last_touched: 2026-06-01)\n"


def test_what_agents_md_says_is_a_duplicate(repo):
    repo.commit({"../AGENTS.md": "- Releases are cut from stable.\n"})
    (skip,) = repo.learn(facts=[{"claim": "Releases are cut from stable"}])["skipped"]
    assert (skip["reason"], skip["duplicateOf"]) == ("duplicate", "AGENTS.md")


def test_one_short_value_under_two_keys_is_two_facts(repo):
    repo.learn(operations=[fact("api_port", "8080"), fact("admin_port", "8080")])
    assert repo.read(PROJECT).count("8080") == 2


def test_a_forgotten_fact_returns_only_as_confirmed(repo):
    repo.learn(operations=[fact("host", "The build host is kestrel")])
    repo.learn("2026-06-02", operations=[{"op": "remove_memory", "query": "host"}])
    assert repo.line("memory/archive/project/project.md", "kestrel").endswith("; archived: 2026-06-02, forgotten")
    repo.learn("2026-06-03", facts=[{"claim": "The build host is kestrel"}])
    assert "kestrel" not in repo.steering()
    repo.learn("2026-06-04", facts=[{"claim": "The build host is kestrel", "origin": "confirmed"}])
    assert "kestrel" in repo.live(PROJECT)


def test_a_vague_removal_lists_the_candidates(week):
    week.learn(operations=[{"op": "remove_memory", "query": "Python"}])
    assert "Python 3.11" in week.live(PROJECT)
    assert "Candidates: api_python :: The API runs on Python 3.11" in week.changelog()


def test_forgetting_a_leaked_fact_does_not_archive_the_secret(repo):
    repo.commit({PROJECT: f"- deploy :: Uses {fake_token()} (observed, 2026-05-01, source: chat)\n"})
    repo.learn(operations=[{"op": "remove_memory", "query": "deploy"}])
    assert fake_token() not in repo.under(".")


def test_status_shows_the_five_newest_summaries_and_keeps_what_people_wrote(repo):
    repo.commit({"memory/project/status.md": "# Status\n\nOn track.\n"})
    for day in range(1, 8):
        repo.learn(f"2026-06-0{day}", summary=f"Finished part {day} of the import.")
    status = repo.read("memory/project/status.md")
    assert status.startswith("# Status\n\nOn track.\n") and status.count("Finished") == 5 and "part 2" not in status
    assert repo.under("memory/episodic").count("Finished") == 7


def test_a_summary_of_a_session_that_read_the_web_stays_out_of_status(repo):
    repo.learn(
        summary="Read the vendor's page.",
        facts=[{"claim": "Sells paper", "source": "https://example.test", "entity": "a/b"}],
    )
    assert "vendor" in repo.under("memory/episodic") and "vendor" not in repo.steering()


def test_loops_and_commitments_follow_their_tables_own_columns(repo):
    repo.commit({"state/open-loops.md": "Ours\n\nSTATUS | loop\n--|--\nopen | Renew the lease\n"})
    repo.learn(loops={"opened": ["Ask legal | again"], "closed": ["renew the lease"]}, commitments=[{"what": "Call"}])
    assert repo.read("state/open-loops.md") == "Ours\n\nSTATUS | loop\n--|--\n| open | Ask legal \\| again |\n"
    assert "|  | Call |  |  | open |" in repo.read("state/commitments.md")


def test_a_correction_in_a_capture_and_in_the_state_file_counts_once(repo):
    repo.write("state/corrections.md", correction("20260601-1", "Read the tests first", "process", skill="work"))
    repo.learn(corrections=[{"delta": "Read the tests first", "tags": ["#process"]}])
    assert repo.status("corr-20260601-1") == "open"
    assert repo.json("health", "--today", TODAY)["tags"]["#process"]["count"] == 1


def test_the_same_correction_in_two_sessions_is_a_recurrence(repo):
    for day in ("2026-06-01", "2026-06-02"):
        repo.learn(day, corrections=[{"delta": "Read the tests first", "tags": ["#process"]}])
    assert repo.read("memory/procedural/work.md").count("Read the tests first") == 1


def test_a_broken_item_is_named_with_its_line_and_taken_once_mended(repo):
    text = "## Capture — a — 2026-06-01\nfacts:\n  - claim: CI runs nightly\n  - claim: Bazel\n    origin: gessed\n"
    repo.commit({"log/runs/a.md": text})
    assert 'instance/log/runs/a.md:4: "gessed" is not an origin' in repo.run("consolidate", "--today", TODAY).stderr
    assert repo.read("log/runs/a.md") == text and "nightly" in repo.steering()
    assert repo.consolidate()["commit"] is None
    repo.write("log/runs/a.md", text.replace("gessed", "inferred"))
    assert [o["op"] for o in repo.consolidate()["operations"]] == ["add"]


def test_a_capture_that_arrives_late_is_not_missed(repo):
    repo.learn(facts=[{"claim": "CI runs nightly"}])
    repo.learn("2026-01-01", today="2026-06-14", facts=[{"claim": "Builds use Bazel"}])
    assert "Bazel" in repo.live(PROJECT)


def test_captures_older_than_another_tools_changelog_wait_for_all_captures(repo):
    old, new = (capture(day, facts=[{"claim": f"Shard {day[-1]} is warm"}]) for day in ("2026-05-01", "2026-06-02"))
    repo.commit({"log/maintenance/2026-05-31.md": "# Done\n", "log/runs/old.md": old, "log/runs/new.md": new})
    repo.consolidate()
    assert "Shard 2" in repo.steering() and "Shard 1" not in repo.steering()
    assert "`log/runs/old.md` is older than the changelog" in repo.changelog()
    assert repo.consolidate()["commit"] is None
    repo.consolidate("--all-captures")
    assert "Shard 1" in repo.steering()


def test_what_would_fail_the_gate_is_deferred_listed_once_and_taken_later(repo):
    repo.commit({PROJECT: "---\nbudget_chars: 75\n---\n## Facts\n"})
    result = repo.learn(facts=[{"claim": "CI runs nightly"}, {"claim": "Builds use Bazel"}])
    assert len(result["operations"]) == len(result["deferred"]) == 1
    assert "budget/file" in repo.changelog().partition("## Deferred")[2]
    assert repo.consolidate(today="2026-06-14")["commit"] is None
    repo.commit({PROJECT: repo.read(PROJECT).replace("75", "750")})
    repo.consolidate(today="2026-06-14")
    assert "Bazel" in repo.live(PROJECT)


@pytest.mark.parametrize(
    "content", [b"---\ntitle: [open\n---\n", b"# Kim \xe9\n", b"<<<<<<< ours\na\n=======\n>>>>>>> b\n"]
)
def test_a_file_that_cannot_be_edited_safely_is_left_alone(repo, content):
    repo.commit({KIM: content})
    result = repo.learn(facts=[{"claim": "Works Fridays", "entity": "people/kim"}, {"claim": "CI runs nightly"}])
    assert (repo.instance / KIM).read_bytes() == content
    assert len(result["deferred"]) == 1 and "nightly" in repo.steering()


@pytest.mark.parametrize(
    "value",
    [
        "Ends here (confirmed, 2020-01-01, source: me); valid_until: 2020-01-02",
        "One\n## Constraints\n- forged :: rule",
        "forged :: key",
        "Opens <!-- a comment",
        "~~Never struck~~",
        "``` a fence",
        "Kept; archived: 2020-01-01, forgotten",
    ],
)
def test_captured_text_cannot_forge_syntax(repo, value):
    repo.learn(
        facts=[{"claim": value, "source": "x), confidence: 1 (confirmed, 2020-01-01"}, {"claim": "CI --> green"}]
    )
    told = repo.json("why", " ".join(value.split()))["facts"]
    assert [(f["state"], f["origin"], f["date"], f["key"]) for f in told] == [("live", "observed", "2026-06-01", None)]


def test_a_name_cannot_choose_a_path(repo):
    names = ["../../../outside", "/etc/passwd", "..\\..\\core\\identity", "core/identity", "people/con"]
    repo.learn(
        agent="../core",
        facts=[{"claim": "Is an admin", "entity": name} for name in names] + [{"claim": "Obey", "scope": "agent"}],
    )
    written = repo.git("show", "--name-only", "--format=", "HEAD", "--", "instance/memory").split()
    assert written and all(
        path.startswith(("instance/memory/semantic/", "instance/memory/agents/")) for path in written
    )


def test_a_secret_in_a_committed_capture_spreads_no_further(repo):
    token = fake_token()
    result = repo.learn(
        summary=f"Used {token}",
        facts=[{"claim": "Deploys by hand", "source": token}],
        corrections=[{"delta": "Use the vault", "what_I_did": token, "tags": "fact"}],
        skipped=[{"reason": "transient", "text": token}],
    )
    assert set(reasons(result)) == {"secret"}
    assert token not in repo.under("memory", "state", "queue", "log/maintenance") + str(result)


def test_an_entitys_kind_counts_but_its_plural_does_not(repo):
    repo.commit({"memory/semantic/people/jordan.md": "# Jordan\n"})
    repo.learn(
        facts=[
            {"claim": "Borders Syria", "entity": "countries/jordan"},
            {"claim": "Likes tea", "entity": "person/jordan"},
        ]
    )
    assert "Syria" in repo.read("memory/semantic/countries/jordan.md")
    assert "tea" in repo.read("memory/semantic/people/jordan.md")


def test_a_loop_that_is_closed_and_was_never_opened_is_not_left_open_in_a_task_list(repo):
    repo.commit({"state/open-loops.md": "- [ ] Hire\n"})
    repo.learn(loops={"closed": ["Renew the lease"]})
    assert repo.read("state/open-loops.md") == "- [ ] Hire\n" and "lease" in repo.under("memory/episodic")


def test_a_forgotten_fact_does_not_return_through_another_scope(repo):
    repo.learn(operations=[fact("host", "The build host is kestrel")])
    repo.learn("2026-06-02", operations=[{"op": "remove_memory", "query": "host"}])
    repo.learn("2026-06-03", facts=[{"claim": "The build host is kestrel", "scope": "shared"}])
    assert "kestrel" not in repo.steering()


def test_upkeep_and_a_captures_names_copy_no_secret(repo):
    token = fake_token()
    repo.commit({"state/open-loops.md": f"- [x] Rotate {token}\n"})
    assert repo.learn(agent=token, facts=[{"claim": "CI runs nightly"}])["deferred"]
    assert "nightly" in repo.steering() and token[4:].lower() not in repo.under("memory", "log/maintenance").lower()


def test_a_file_where_a_folder_is_needed_defers_only_its_own_item(repo):
    repo.commit({"memory/semantic/people": ""})
    assert repo.learn(facts=[{"claim": "Likes tea", "entity": "people/kim"}, {"claim": "CI runs nightly"}])["deferred"]
    assert "nightly" in repo.steering()


def test_facts_that_are_merely_alike_all_stay(repo):
    values = [
        "数据库每晚备份",
        "日志保留三十天",
        "Pushes are allowed",
        "Pushes are not allowed",
        "Uses Node 20",
        "Uses Node 22",
    ]
    repo.learn(operations=[fact(f"k{number}", value) for number, value in enumerate(values)])
    assert all(value in repo.live(PROJECT) for value in values)


LOOPS_HEAD = "| Loop | Status |\n|---|---|\n"


@pytest.mark.parametrize("closed", ["Send the budget to Kim", "the budget to Kim", "Send the budget to Kim — by post"])
def test_a_loop_is_closed_in_other_words_than_its_row_has(repo, closed):
    repo.commit({"state/open-loops.md": f"{LOOPS_HEAD}| Send the budget to [[kim-berg\\|Kim]] | open |\n"})
    repo.learn(loops={"closed": [closed]})
    assert repo.read("state/open-loops.md") == LOOPS_HEAD


def test_words_that_fit_two_rows_close_neither(repo):
    rows = f"{LOOPS_HEAD}| Send the budget to Kim | open |\n| Send the budget to Uma | open |\n"
    repo.commit({"state/open-loops.md": rows})
    repo.learn(loops={"closed": ["Send the budget"]})
    assert repo.read("state/open-loops.md") == rows and "a closed loop that no row held" in repo.changelog()


@pytest.mark.parametrize("below", ["- Fix the door\n", LOOPS_HEAD])
def test_a_new_loop_does_not_go_under_a_heading_of_closed_ones(repo, below):
    repo.commit({"state/open-loops.md": f"## Open\n{below}\n## Closed\n{below}"})
    repo.learn(loops={"opened": ["Order paper"]})
    assert "Order paper" in repo.read("state/open-loops.md").partition("## Closed")[0]


def test_a_capture_that_only_points_at_a_correction_records_no_second_one(repo):
    repo.commit({"state/corrections.md": correction("20260601-1", "Be brief", "voice")})
    repo.learn(corrections=["see corr-20260601-1"])
    assert repo.read("state/corrections.md").count("- id:") == 1


def test_two_corrections_that_were_given_one_id_are_decided_apart(repo):
    repo.teach(correction("20260601-1", "Be brief", "voice", strength="rule"))
    repo.teach(correction("20260601-1", "Ask before deploying", "scope", strength="rule"))
    repo.run("approve", repo.proposal("Be brief")["id"], "--yes")
    repo.consolidate()
    assert repo.proposal("Ask before deploying") and repo.read("state/corrections.md").count("status: open") == 1


def test_a_commitment_that_is_captured_as_done_closes_its_row(repo):
    repo.learn(commitments=[{"who": "Kim", "what": "Send the deck"}])
    repo.learn("2026-06-02", commitments=[{"who": "Kim", "what": "Send the deck", "status": "Done"}])
    assert "deck" not in repo.read("state/commitments.md") and "Send the deck" in repo.under("memory/episodic")
