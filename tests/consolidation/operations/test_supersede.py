import pytest

from tests.support.samples import correction, fact

PROJECT = "memory/project/project.md"
KIM = "memory/semantic/people/kim.md"
DATED = "(observed, 2026-05-01, source: chat)"


def about_kim(repo, *facts, header=""):
    repo.commit({KIM: f"{header}# Kim\n\n## Facts\n" + "".join(f"- {text} {DATED}\n" for text in facts)})


def correcting(delta, **fields):
    return correction("20260602-1", delta, "fact", entity="people/kim", **fields)


def test_the_new_line_goes_below_the_old_in_the_files_own_style(repo):
    repo.commit({PROJECT: f"## Facts\r\n* db :: Postgres\r\n  15 {DATED}.\r\n* Other\r\n"})
    repo.learn(operations=[fact("db", "Postgres 17")])
    assert repo.read(PROJECT) == (
        f"## Facts\r\n* db :: Postgres\r\n  15 {DATED}.; valid_until: 2026-06-01\r\n"
        "* db :: Postgres 17 (observed, 2026-06-01, source: work)\r\n* Other\r\n"
    )


@pytest.mark.parametrize("named", ["Works in Berlin", "Berlin"])
def test_a_capture_can_name_what_it_supersedes(repo, named):
    about_kim(repo, "Works in Berlin", "Likes tea")
    repo.learn(facts=[{"claim": "Works in Oslo", "entity": "people/kim", "supersedes": named}])
    assert "Berlin" not in repo.live(KIM) and "tea" in repo.live(KIM)


@pytest.mark.parametrize(
    ("delta", "fields"),
    [
        ("Her office is Oslo, not Berlin", {}),
        ("Works in Oslo (not Berlin)", {}),
        ("She is in Oslo instead of Berlin.", {}),
        ("Her office is not Berlin but Oslo", {}),
        ("Kim moved from Berlin to Oslo", {}),
        ("Ihr Büro ist Oslo, nicht Berlin", {}),
        ("Office: Oslo", {"what_I_did": "Booked a room in Berlin"}),
    ],
)
def test_a_correction_retires_the_one_fact_that_holds_its_wrong_value(repo, delta, fields):
    about_kim(repo, "Office: Berlin", "Likes tea", header="---\ncity: Berlin  # hers\n---\n")
    repo.teach(correcting(delta, **fields))
    assert repo.line(KIM, "Office: Berlin").endswith("valid_until: 2026-06-02")
    assert "(confirmed, 2026-06-02" in repo.live(KIM) and "city: Oslo  # hers\n" in repo.read(KIM)
    assert repo.proposals() == []


HEADED = "## corr-20260602-1\n- tag: #fact\n- entity: [[kim]]\n- field: title\n- from: VP\n- to: CTO\n- status: {}\n"


def test_a_headed_record_supersedes_by_field_and_from(repo):
    about_kim(repo, "Title: VP", "Reports to the VP")
    repo.teach(HEADED.format("staged"))
    assert "- Title: CTO (confirmed" in repo.live(KIM) and "Reports to the VP" in repo.live(KIM)
    assert repo.read("state/corrections.md").endswith(
        f"- status: promoted\n- resolved: 2026-06-07\n- resolution: {KIM}\n"
    )


def test_needs_review_forces_tier_2(repo):
    about_kim(repo, "Title: VP")
    assert [o["tier"] for o in repo.teach(HEADED.format("needs-review"))["operations"]] == [2]


def test_with_several_candidates_the_new_fact_is_added_and_retiring_is_proposed(repo):
    about_kim(repo, "Lives in Berlin", "Studied in Berlin")
    repo.teach(correcting("Lives in Oslo, not Berlin"))
    assert repo.live(KIM).count("in Berlin") == 2 and "Oslo" in repo.live(KIM)
    assert [p["op"] for p in repo.proposals()] == ["supersede", "supersede"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Sits on floor 3", "Sits on floor 4"),
        ("Title: VP", "Title: CTO"),
        ("Her title is VP", "Title: CTO"),
        ("Is on call", "Is not on call"),
    ],
)
def test_likeness_alone_never_retires_a_fact(repo, old, new):
    about_kim(repo, old)
    repo.learn(facts=[{"claim": new, "entity": "people/kim"}])
    assert old in repo.live(KIM) and new in repo.live(KIM)
    assert "valid_until" in repo.proposal(old)["diff"]


def test_an_older_fact_is_filed_as_history(repo):
    repo.learn("2026-06-05", operations=[fact("db", "Postgres 17")])
    repo.learn("2026-05-01", operations=[fact("db", "Postgres 15")])
    assert repo.line(PROJECT, "15").endswith("; valid_until: 2026-06-05") and "17" in repo.live(PROJECT)


def test_lower_trust_replaces_only_by_a_proposal_that_holds_both_halves(repo):
    repo.commit({PROJECT: "## Facts\n- db :: Postgres 15 (confirmed, 2026-05-01, source: me)\n"})
    repo.learn(operations=[fact("db", "Postgres 17")])
    assert "17" not in repo.read(PROJECT) and "valid_until" not in repo.read(PROJECT)
    assert "valid_until: 2026-06-01" in repo.proposal("Postgres 17")["diff"]


def test_append_correction_supersedes_the_project_fact_with_its_key(repo):
    repo.commit({PROJECT: f"## Facts\n- test_dir :: Tests run from the root {DATED}\n"})
    repo.learn(operations=[{"op": "append_correction", "key": "test_dir", "value": "Tests run from packages/api"}])
    assert "root" not in repo.live(PROJECT) and "packages/api" in repo.read("memory/project/corrections.md")


def test_a_value_can_change_back(repo):
    for day, version in (("2026-06-01", "15"), ("2026-06-02", "17"), ("2026-06-03", "15")):
        repo.learn(day, operations=[fact("db", f"Postgres {version}")])
    assert repo.live(PROJECT).endswith("## Facts\n- db :: Postgres 15 (observed, 2026-06-03, source: work)")


@pytest.mark.parametrize(
    ("old", "delta", "did"),
    [
        ("Leads the Atlas project", "Kim prefers project updates on Fridays", "Sent the Atlas update on Monday"),
        ("Title: VP Engineering", "Kim joined in 2021", "Said Kim, VP Engineering, joined in 2019"),
        ("Attended the Berlin offsite", "Kim lives in Munich, not Berlin", "Booked a room"),
    ],
)
def test_a_fact_that_a_correction_only_mentions_is_not_retired_unasked(repo, old, delta, did):
    about_kim(repo, old)
    repo.teach(correcting(delta, what_I_did=did))
    assert old in repo.live(KIM) and delta in repo.live(KIM)


@pytest.mark.parametrize(
    ("old", "delta", "did"),
    [
        ("Title: VP Engineering", "She is the CTO", "Listed Kim as VP Engineering"),
        ("Works from the Berlin office", "Works from the Oslo office", "Said that she is in Berlin"),
    ],
)
def test_what_the_agent_did_can_name_the_wrong_value(repo, old, delta, did):
    about_kim(repo, old)
    repo.teach(correcting(delta, what_I_did=did))
    assert old not in repo.live(KIM)


def test_nested_bullets_stay_with_their_parent(repo):
    repo.commit({PROJECT: f"## Facts\n- Other\n- db :: Postgres 15 {DATED}\n  - needs no approval\n"})
    repo.learn(operations=[fact("db", "Postgres 17")])
    repo.consolidate(today="2027-01-01")
    assert "valid_until: 2026-06-01\n  - needs no approval\n- db :: Postgres 17" in repo.read(PROJECT)


@pytest.mark.parametrize(
    ("old", "delta", "did"),
    [
        ("Works at Acme", "Kim no longer works at Acme", ""),
        ("Is vegetarian", "Kim isn't vegetarian any more", ""),
        ("Budget is $25k", "Budget is $40k, up from $25k", ""),
        ("Title: VP Engineering", "VP Engineering -> CTO", ""),
        ("Title: VP Engineering", "Kim is the CTO (previously VP Engineering)", ""),
        ("Title: VP of Engineering", "Kim is CTO, not VP Eng.", ""),
        ("Title: VP Engineering", "Kim isn't VP Engineering, she's the CTO", ""),
        ("Prefers email", "Kim prefers chat over email", ""),
        ("Uses Jira for tickets", "Linear replaced Jira", ""),
        ("Le contact est Marie", "Le contact est Paul et non Marie", ""),
        ("担当者は佐藤さん", "担当者は佐藤さんではなく鈴木さん", ""),
        ("Prefers morning calls", "Kim prefers afternoon calls", "Booked a morning call"),
        ("Head of Sales at Acme", "Kim is Chief Revenue Officer", "Introduced her as Head of Sales"),
        ("Contract renews on 2026-09-01", "The renewal date is 2026-11-01", "Gave the renewal as 2026-09-01"),
    ],
)
def test_the_wrong_value_is_found_however_the_correction_names_it(repo, old, delta, did):
    about_kim(repo, old, "Reports to Ivan")
    repo.teach(correcting(delta, what_I_did=did))
    assert repo.line(KIM, f"- {old} {DATED}").endswith("valid_until: 2026-06-02") and "Ivan" in repo.live(KIM)


@pytest.mark.parametrize(
    ("old", "delta", "did"),
    [
        ("Teaches on Tuesdays", "Kim also teaches on Thursdays", "Said that she teaches on Tuesdays"),
        ("Is allergic to nuts", "Kim is allergic to shellfish", "Thought she is only allergic to nuts"),
        ("Born in Berlin", "Kim lives in Oslo, not Berlin", ""),
        ("Her sister lives in Berlin", "Kim lives in Oslo, not Berlin", ""),
        ("Was VP at Initech", "Kim is CTO, not VP", ""),
        ("Has 2 children", "The call is at 3, not 2", ""),
        ("Does not drink coffee", "Kim drinks tea, not coffee", ""),
        ("Wants a demo in March", "The renewal is in June, not March", ""),
        ("Reads email in the evening", "Kim prefers calls over email", ""),
        ("Owns the billing service", "Kim owns the search service", "Forgot what she owns besides billing"),
        ("Speaks German", "Send contracts in English, not German", ""),
    ],
)
def test_a_fact_that_is_still_true_beside_the_correction_stays_live(repo, old, delta, did):
    about_kim(repo, old)
    repo.teach(correcting(delta, what_I_did=did))
    assert old in repo.live(KIM) and delta in repo.live(KIM)


def test_a_project_fact_about_another_thing_is_not_retired_for_sharing_the_wrong_value(repo):
    repo.commit({PROJECT: f"## Facts\n- The cache is Redis {DATED}\n"})
    repo.teach(correction("20260602-1", "The job queue is SQS, not Redis", "fact"))
    assert "The cache is Redis" in repo.live(PROJECT)


@pytest.mark.parametrize(
    ("delta", "stays"),
    [
        ("The docs use yarn, not npm", True),
        ("In the mobile app, use yarn, not npm", True),
        ("We use yarn, not npm", False),
        ("The project uses yarn, not npm", False),
    ],
)
def test_an_exception_for_one_part_leaves_what_is_true_of_the_whole(repo, delta, stays):
    repo.commit({PROJECT: f"## Facts\n- We use npm {DATED}\n"})
    repo.teach(correction("20260602-1", delta, "fact"))
    assert ("We use npm" in repo.live(PROJECT)) is stays


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Works at Acme", "Kim works at Globex"),
        ("Title: VP", "Her title is CTO"),
        ("Fiscal year ends in March", "Kim's fiscal year ends in June"),
        ("Team has 12 engineers", "Kim's team has 20 engineers"),
    ],
)
def test_a_second_value_for_what_has_only_one_is_put_to_a_person(repo, old, new):
    about_kim(repo, old, "Works with Ivan")
    repo.learn(facts=[{"claim": claim, "entity": "people/kim"} for claim in (new, "Works with Uma")])
    assert old in repo.live(KIM) and [f"+- {old}" in p["diff"] for p in repo.proposals()] == [True]


@pytest.mark.parametrize("claim", ["Kim Ås likes tea", "Kim likes tea.", "She likes tea"])
def test_a_fact_restated_with_its_subject_is_reinforced_and_can_be_confirmed(repo, claim):
    path = "memory/semantic/people/kim-as.md"
    repo.commit({path: f"## Facts\n- Likes tea {DATED}\n"})
    repo.learn(facts=[{"claim": claim, "entity": "people/kim-as", "origin": "confirmed"}])
    assert repo.read(path) == "## Facts\n- Likes tea (confirmed, 2026-05-01, source: chat, last_touched: 2026-06-01)\n"


def test_a_header_field_follows_a_correction_that_is_a_sentence(repo):
    about_kim(repo, "Title: **Program Officer** at [[acme]]", header="---\nrole: Program Officer\n---\n")
    repo.teach(correcting("Kim is now Program Director at Acme", what_I_did="Called her a Program Officer"))
    assert "role: Program Director\n" in repo.read(KIM)


@pytest.mark.parametrize("facts", [["Works at [[acme]]"], ["Likes tea"]])
def test_a_header_field_takes_a_value_from_outside_only_by_approval(repo, facts):
    about_kim(repo, *facts, header='---\norg: "[[acme]]"\n---\n')
    moved = "- field: org\n- from: [[acme]]\n- to: Globex\n- source: https://example.test/news\n"
    repo.teach(f"## corr-20260602-1\n- tag: #fact\n- entity: [[kim]]\n{moved}")
    assert 'org: "[[acme]]"' in repo.read(KIM)
    repo.run("approve", repo.proposal('+org: "Globex"')["id"], "--yes")
    assert 'org: "Globex"' in repo.read(KIM) and repo.errors() == set()


@pytest.mark.parametrize("old", ["node.version :: Node 18", "**Node version**: 18"])
def test_a_fact_under_nearly_the_same_key_is_offered_for_retiring(repo, old):
    repo.commit({PROJECT: f"## Facts\n- {old}\n"})
    repo.learn(operations=[fact("node_version", "Node 22")])
    assert old in repo.live(PROJECT) and "valid_until" in repo.proposal(old)["diff"]


@pytest.mark.parametrize("held", ["", " VP"])
def test_a_record_that_names_a_header_field_and_no_old_value_sets_it(repo, held):
    about_kim(repo, "Likes tea", header=f"---\ntitle:{held}   # hers\n---\n")
    repo.teach(HEADED.format("staged").replace("- from: VP\n", ""))
    assert repo.read(KIM).startswith("---\ntitle: CTO   # hers\n")


def test_a_correction_that_gives_only_a_value_keeps_what_it_answers(repo):
    repo.teach(correcting("", what_I_did="Said the office opens at 9", what_you_wanted="8"))
    assert "- 8, correcting “Said the office opens at 9” (confirmed" in repo.read(KIM)
