import pytest

from memtend.adapters.git.repository import Git
from memtend.adapters.store.stale_mentions import recheck
from memtend.adapters.store.trees import WorkTree
from memtend.checks.stale import home_of


class Project:
    """A repository whose files are named from its root. A file's content of None deletes it."""

    def __init__(self, repo):
        self.repo = repo

    def commit(self, files):
        for name, content in files.items():
            if content is None:
                self.repo.git("rm", "-rq", name)
            else:
                self.repo.write(f"../{name}", content)
        self.repo.commit()

    def move(self, old, new):
        (self.repo.root / new).parent.mkdir(parents=True, exist_ok=True)
        self.repo.git("mv", old, new)
        self.repo.commit()

    def stale(self, path="AGENTS.md", root=None):
        git = Git.discover(root or self.repo.root)
        return recheck(git, WorkTree(git.root, git), {path: home_of(path)})

    def mends(self, *args):
        return [(stale.text, stale.replacement) for stale in self.stale(*args)]


@pytest.fixture
def project(repo):
    return Project(repo)
