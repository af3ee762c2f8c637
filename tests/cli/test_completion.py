import pytest

from memtend.cli.main import COMMANDS
from tests.support.tools import require


def completions(repo, *words):
    script = repo.home / "memtend.bash"
    script.write_text(repo.run("completion", "bash").stdout, encoding="utf-8")
    typed = " ".join(f"'{word}'" for word in ("memtend", *words))
    program = f"""
        source "$0"; COMP_WORDS=({typed}); COMP_CWORD={len(words)}
        $(complete -p memtend | sed -E 's/.*-F ([^ ]+).*/\\1/'); echo "${{COMPREPLY[@]}}"
    """
    return repo.sh(require("bash"), "-c", program, script).stdout.split()


def test_bash_completes_commands_flags_and_choices(repo):
    assert set(COMMANDS) <= set(completions(repo, ""))
    assert completions(repo, "recall", "--as") == ["--as-of"]
    assert completions(repo, "connect", "cl") == ["claude"]


@pytest.mark.parametrize("shell", ["zsh", "fish", "powershell"])
def test_other_shells_get_every_command(repo, shell):
    script = repo.run("completion", shell).stdout
    assert all(name in script for name in (*COMMANDS, "as-of"))
