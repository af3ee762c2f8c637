import pytest

ACCOUNTS = "memory/semantic/accounts"


def entity(title, fact="Pays on time", **fields):
    header = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return f"---\ntype: account\n{header}---\n# {title}\n\n## Facts\n- {fact} (observed, 2026-05-01, source: chat)\n"


def merges(repo, files, folder=ACCOUNTS):
    repo.commit({f"{folder}/{name}.md": text for name, text in files.items()})
    return [o["tier"] for o in repo.consolidate()["operations"] if o["op"] == "merge"]


@pytest.mark.parametrize(
    "files",
    [
        {"cafe-nord": entity("Cafe Nord"), "Café Nørd GmbH": entity("Café Nørd GmbH")},
        {"ibm": entity("IBM"), "i-b-m": entity("I.B.M. Corp.")},
        {"meta": entity("Meta", aliases="[Facebook]"), "facebook": entity("Facebook")},
        {"acme": entity("Acme", url="https://acme.test/"), "roadrunner": entity("Roadrunner", url="www.acme.test")},
        {"acme": entity("Acme", email="A@acme.test"), "roadrunner": entity("Roadrunner", email="a@acme.test")},
    ],
    ids=["folded names", "punctuation", "alias", "url", "email"],
)
def test_two_files_about_one_entity_merge_at_tier_1(repo, files):
    assert merges(repo, files) == [1]
    assert len(list((repo.instance / ACCOUNTS).iterdir())) == 1 and repo.errors() == set()


@pytest.mark.parametrize(
    "files",
    [
        {"acme": entity("Acme", email="a@acme.test"), "acme-inc": entity("Acme Inc", email="b@acme.test")},
        {"acme": entity("Acme", org="North"), "acme-inc": entity("Acme Inc", org="South")},
        {"jon-lind": entity("Jon Lind"), "jonas-lind": entity("Jonas Lind")},
        {"northwind": entity("Northwind"), "nortwind": entity("Nortwind")},
        {"jonas-lind": entity("Jonas"), "jonas-berg": entity("Jonas")},
    ],
    ids=["emails", "orgs", "short form", "typo", "title alone"],
)
def test_a_doubtful_merge_is_a_proposal(repo, files):
    assert merges(repo, files) == [2]
    repo.run("approve", repo.proposals()[0]["id"], "--yes")
    assert len(list((repo.instance / ACCOUNTS).iterdir())) == 1 and repo.consolidate()["operations"] == []


@pytest.mark.parametrize(
    "names",
    [
        ("C", "C++", "C#"),
        ("Atlas 2", "Atlas 3"),
        ("Python 3.1", "Python 31"),
        ("Region EU", "Region ES"),
        ("数据", "日志"),
    ],
)
def test_names_that_are_merely_alike_are_left_alone(repo, names):
    assert merges(repo, {f"file-{n}": entity(name, url="n/a") for n, name in enumerate(names)}) == []


def test_entities_of_different_kinds_never_merge(repo):
    assert merges(repo, {"people/atlas": entity("Atlas"), "projects/atlas": entity("Atlas")}, "memory/semantic") == []


def test_a_rejected_merge_is_not_raised_again_when_the_files_change(repo):
    merges(repo, {"jon-lind": entity("Jon Lind"), "jonas-lind": entity("Jonas Lind")})
    repo.run("reject", repo.proposals()[0]["id"])
    repo.learn(facts=[{"claim": "Works Fridays", "entity": "accounts/jon-lind"}])
    assert repo.proposals() == []


def test_three_duplicates_end_as_one_in_a_single_run(repo):
    assert merges(repo, {name: entity(name, f"Fact of {name}") for name in ("acme", "acme-inc", "acme-ltd")}) == [1, 1]
    assert repo.under(ACCOUNTS).count("Fact of") == 3 and repo.consolidate()["commit"] is None


def test_the_file_with_more_backlinks_gains_everything_and_links_follow(repo):
    gone = entity("Acme", "Buys anvils", tier="gold", status="dormant") + "\n## History\nFounded in a shed.\n"
    notes = "- [[acme#History|them]], [x](../semantic/accounts/acme.md#facts), `[[acme]]`\n" + "- [[acme-inc]]\n" * 5
    untouched = {"memory/sources/mail.md": "About [[acme]]\n", "log/runs/a.md": "Met [[acme]]\n"}
    repo.commit({"memory/project/notes.md": notes, "memory/core/identity.md": "- We serve [[acme]]\n", **untouched})
    repo.write("state/corrections.md", "- id: corr-20260601-1\n  entity: accounts/acme  # them\n  status: dismissed\n")
    assert merges(repo, {"acme": gone, "acme-inc": entity("Acme Inc", status="active", aliases="\n  - ACME Co")}) == [
        1,
        2,
    ]
    kept = repo.read(f"{ACCOUNTS}/acme-inc.md")
    assert all(text in kept for text in ("anvils", "## History", "shed", "tier: gold", "status: dormant", "  - acme\n"))
    assert repo.read("memory/project/notes.md").startswith(
        "- [[acme-inc#History|them]], [x](../semantic/accounts/acme-inc.md#facts), `[[acme]]`\n"
    )
    assert "entity: accounts/acme-inc  # them" in repo.read("state/corrections.md")
    assert {path: repo.read(path) for path in untouched} == untouched
    assert repo.read("memory/archive/semantic/accounts/acme.md").startswith(gone)
    assert repo.proposal("We serve")["paths"] == ["instance/memory/core/identity.md"]
    assert repo.findings() == []


def test_a_later_fact_about_the_merged_name_reaches_the_file_that_stayed(week):
    week.consolidate()
    week.learn(facts=[{"claim": "Has a new CFO", "entity": "accounts/northwind-inc"}])
    assert "CFO" in week.read(f"{ACCOUNTS}/northwind.md")


def test_two_people_behind_one_office_mailbox_are_merged_only_by_approval(repo):
    header = "---\nemail: info@example.test\n---\n"
    repo.commit({f"memory/semantic/people/{name}.md": header for name in ("kim-berg", "uma-roy")})
    assert [(o["op"], o["tier"]) for o in repo.consolidate()["operations"]] == [("merge", 2)]


def test_nested_bullets_come_over_with_their_parent_even_if_it_is_a_repeat(repo):
    kept, gone = (f"memory/semantic/accounts/{name}.md" for name in ("acme", "acme-inc"))
    repo.commit({kept: "## Facts\n- Pays late\n- Renews in May\n", gone: "## Facts\n- Pays late\n  - twice\n"})
    repo.consolidate()
    assert "- Pays late\n  - twice\n" in repo.read(kept)
