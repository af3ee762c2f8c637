import pytest

from memtend.adapters.git.repository import Git
from memtend.adapters.store.trees import WorkTree
from memtend.checks.selection import Selection
from memtend.commands.check.fix import fix
from memtend.commands.check.stale import stale_in_work_tree

LINE = b"- Run `tools/glaze.sh`\n"


@pytest.mark.parametrize(
    ("path", "content", "is_mended"),
    [
        ("AGENTS.md", LINE, True),
        (".kiro/steering/tech.md", LINE, True),
        (".junie/guidelines.md", LINE, True),
        (".continue/rules/tools.md", LINE, True),
        (".claude/commands/glaze.md", LINE, False),
        ("AGENTS.md", LINE + b"caf\xe9\n", False),
        ("AGENTS.md", LINE + b"<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n", False),
    ],
)
def test_a_warning_offers_fix_only_where_it_mends(project, path, content, is_mended):
    project.commit({"tools/glaze.sh": "echo glaze\n", path: content})
    project.move("tools/glaze.sh", "tools/recipes.sh")
    git = Git.discover(project.repo.root)
    (finding,) = stale_in_work_tree(git, WorkTree(git.root, git), Selection({}, [path]))
    assert ("--fix" in finding.remedy) == is_mended
    assert bool(fix(git, [path]).mended) == is_mended
