import pytest

BRANCH = "memtend/backup"


def backups(repo, *git):
    return len(repo.sh("git", *git, "log", "--format=%s", BRANCH, ok=(0, 128)).stdout.splitlines())


def learn_on(repo, *days):
    for day in days:
        repo.learn(f"2026-06-{day:02}", today=f"2026-06-{day:02}", facts=[{"claim": f"Shard {day} is on host db{day}"}])


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("---\ncadence: each-run\n---\n", 4),
        ("Back up daily, please.", 3),
        ("**Cadence:** Weekly", 2),
        ("Commit it every Sunday.", 2),
        ("Cadence: after each consolidation", 4),
        ("monthly", 1),
        ("Backups are off. They were daily.", 0),
        ("cadence: off", 0),
    ],
)
def test_a_backup_is_made_when_its_cadence_is_due(repo, text, count):
    repo.commit({".backup-instructions.md": text})
    learn_on(repo, 1, 2, 8)
    repo.learn(today="2026-06-08", facts=[{"claim": "CI runs nightly"}])
    assert backups(repo) == count


def test_it_holds_the_instance_alone_on_top_of_the_remotes_tip(repo, tmp_path):
    repo.git("init", "-q", "--bare", str(tmp_path / "vault"))
    repo.git("remote", "add", "vault", str(tmp_path / "vault"))
    repo.commit({".backup-instructions.md": "---\ncadence: daily\nremote: vault\n---\n", "../app.py": ""})
    learn_on(repo, 1)
    repo.git("branch", "-D", BRANCH)
    learn_on(repo, 2)
    assert backups(repo, "-C", str(tmp_path / "vault")) == 2
    assert repo.git("ls-tree", "--name-only", BRANCH) == "instance"


@pytest.mark.parametrize("remote", ["missing", "ext::touch", "--upload-pack=touch"])
def test_a_remote_that_fails_is_a_warning_and_health_shows_it(repo, remote):
    repo.commit({".backup-instructions.md": f"---\ncadence: daily\nremote: {remote}\n---\nRun `touch pwned`.\n"})
    learn_on(repo, 1)
    assert "backup" in repo.run("consolidate", "--today", "2026-06-01").stderr
    assert repo.json("health", "--today", "2026-06-09")["backup_overdue"]
    assert not (repo.root / "pwned").exists()
