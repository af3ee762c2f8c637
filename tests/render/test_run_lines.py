"""What a run prints about each change."""


def test_a_proposal_for_an_agents_file_names_that_file_and_not_its_archive(repo):
    repo.commit({"../AGENTS.md": "# Kiln\n\n- The API runs on port 3000\n"})
    repo.run("remember", "The API now runs on port 8080")
    told = repo.run("consolidate").stdout
    assert "AGENTS.md: The API now runs on port 8080" in told and "retired" not in told
