from tests.support.repo import TODAY

TOPIC = "../.claude/memory/kiln.md"


def places(repo, query):
    return [(hit["path"], hit["line"]) for hit in repo.json("recall", query)["hits"]]


def test_an_agents_own_files_are_searched_where_they_lie_and_as_they_are_on_disk(repo):
    repo.commit({TOPIC: "# Service\n\n- It listens on port 7100\n", "../AGENTS.md": "Releases are signed.\n"})
    assert places(repo, "port") == [(".claude/memory/kiln.md", 3)]
    assert places(repo, "signed") == [("AGENTS.md", 1)]
    repo.write(TOPIC, "- It listens on a socket\n")
    repo.write("../.claude/memory/new.md", "- The proxy has port 80\n")
    assert places(repo, "port") == [(".claude/memory/new.md", 1)]
    (repo.root / ".claude/memory/new.md").unlink()
    assert places(repo, "port") == []


def test_an_imported_copy_is_no_second_hit_until_its_original_is_gone(repo):
    repo.commit({TOPIC: "- It listens on port 7100\n\nThe port was chosen by lot.\n"})
    repo.run("import", "--today", TODAY)
    assert sorted(places(repo, "port")) == [(".claude/memory/kiln.md", 1), (".claude/memory/kiln.md", 3)]
    repo.git("rm", "-rq", ".claude")
    assert {path for path, _ in places(repo, "port")} == {"instance/memory/project/imported/claude/kiln.md"}


def test_boot_repeats_none_of_them_and_an_excluded_file_is_not_searched(repo):
    repo.commit({TOPIC: "- It listens on port 7100\n"})
    assert places(repo, "port") and "7100" not in repo.run("boot", "--query", "port").stdout
    repo.append("config.md", "```yaml\ntend: {exclude: [.claude/**]}\n```\n")
    assert places(repo, "port") == []
