"""Which file a fact about an entity goes to."""

import pytest

SEMANTIC = "memory/semantic"
CLAIM = "Invoices go out monthly"


def filed_in(repo, entity, **fields):
    (operation,) = repo.learn(facts=[{"claim": CLAIM, "entity": entity}], **fields)["operations"]
    return operation["paths"][0].removeprefix(f"instance/{SEMANTIC}/")


@pytest.mark.parametrize(
    ("path", "title", "entity"),
    [
        ("people/tomas-reyes.md", "Tomas Reyes", "Tomás Reyes"),
        ("people/tomas-reyes.md", "Tomas Reyes", "Dr. Tomas Reyes"),
        ("people/tomas-reyes.md", "Tomas Reyes", "Tomás"),
        ("people/Jürgen Müller.md", "Jürgen Müller", "people/juergen-mueller"),
        ("accounts/acme.md", "Acme", "Acme, Inc."),
        ("accounts/tanaka.md", "田中商店", "田中商店"),
        ("entities/kim.md", "Kim", "people/kim"),
    ],
)
def test_another_spelling_of_a_name_finds_the_file_that_exists(repo, path, title, entity):
    repo.commit({f"{SEMANTIC}/{path}": f"# {title}\n"})
    assert filed_in(repo, entity) == path


def test_a_first_name_that_two_people_share_is_given_to_neither(repo):
    repo.commit({f"{SEMANTIC}/people/{name}.md": "" for name in ("kim-berg", "kim-soto")})
    assert filed_in(repo, "Kim") == "entities/kim.md"


def test_a_namesake_of_another_kind_is_another_entity(repo):
    repo.commit({f"{SEMANTIC}/projects/atlas.md": "# Atlas\n"})
    assert filed_in(repo, "accounts/atlas") == "accounts/atlas.md"


def test_the_captures_list_of_entities_tells_a_new_ones_kind(repo):
    assert filed_in(repo, "Kim Berg", entities=["people/kim-berg"]) == "people/kim-berg.md"


@pytest.mark.parametrize("entity", ["project", "memory/project/project.md", "core/identity"])
def test_a_scope_given_as_the_entity_makes_no_entity(repo, entity):
    assert filed_in(repo, entity) == "instance/memory/project/project.md"


@pytest.mark.parametrize("heading", ["# Kim\n", "# Kim\n\n## Fakten\n"])
def test_a_fact_joins_the_files_own_list_whatever_its_heading(repo, heading):
    listed = f"{heading}- Mag Tee (observed, 2026-05-01)\n"
    repo.commit({f"{SEMANTIC}/people/kim.md": f"{listed}\n## Notizen\n"})
    filed_in(repo, "people/kim")
    assert repo.read(f"{SEMANTIC}/people/kim.md").startswith(f"{listed}- {CLAIM}")
