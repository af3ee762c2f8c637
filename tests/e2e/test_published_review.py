"""The block follows a review on a real Gitea."""

import pytest

from tests.support.gitea import Gitea
from tests.support.repo import TODAY
from tests.support.scheduled import Scheduled


@pytest.mark.parametrize("style", ["merge", "squash"])
def test_the_merge_itself_brings_the_ticked_rules_to_the_block(repo, style):
    repo.commit({"../AGENTS.md": "# Kiln\n"})
    repo.run("publish", "--today", TODAY)
    for rule in ("Ask before dropping a table", "Check in before renaming a bucket"):
        repo.run("correct", rule, "--tag", "scope", "--rule", "--today", TODAY)
    repo.commit()
    with Gitea() as forge:
        job = Scheduled(forge, repo)
        job.run()
        assert "dropping a table" not in job.base().read("../AGENTS.md")
        job.untick("renaming a bucket")
        job.sync()
        job.merge(style)
        published = job.base().read("../AGENTS.md")
        assert "- Ask before dropping a table" in published and "renaming a bucket" not in published
