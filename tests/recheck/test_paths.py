import pytest

SCRIPT = "echo checking the glaze recipes\n"


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ("Run `tools/glaze.sh --all`.", "tools/glaze.sh", "bin/check.sh"),
        ("Run ./tools/glaze.sh.", "./tools/glaze.sh", "./bin/check.sh"),
        ("Run `tools\\glaze.sh`", "tools\\glaze.sh", "bin\\check.sh"),
        ("See [the check](tools/glaze.sh#L1)", "tools/glaze.sh", "bin/check.sh"),
        ("**tools/glaze.sh**: the check", "tools/glaze.sh", "bin/check.sh"),
        ("It is used to check: `glaze.sh`", "glaze.sh", "bin/check.sh"),
        ("Do not edit `tools/glaze.sh`", "tools/glaze.sh", "bin/check.sh"),
        ("Never push without `tools/glaze.sh`", "tools/glaze.sh", "bin/check.sh"),
    ],
)
def test_a_rename_is_given_in_the_style_of_the_line(project, line, old, new):
    project.commit({"tools/glaze.sh": SCRIPT, "AGENTS.md": f"\ufeff# Kiln\r\n\r\n{line}"})
    project.move("tools/glaze.sh", "bin/check.sh")
    (stale,) = project.stale()
    assert (stale.line, line[stale.start : stale.end], stale.replacement, stale.is_certain) == (3, old, new, True)
    assert stale.cause.commit == project.repo.git("rev-parse", "HEAD").strip()


@pytest.mark.parametrize(
    "text",
    [
        "`tools/glaze.sh` was removed in the spring",
        "We no longer run\n`tools/glaze.sh`",
        "Use the linter instead of `tools/glaze.sh`",
        "Never run these:\n\n- `a.sh`\n- `tools/glaze.sh`",
        "- 2026-03-01: wrote tools/glaze.sh",
        "## Changelog\n\n### Spring\n\n- `tools/glaze.sh` checks recipes",
        "Name scripts with one word, such as `glaze.sh`",
        "See https://example.com/tools/glaze.sh",
        "<!-- tools/glaze.sh -->",
        "Run tools/glaze.sh <!-- memtend: allow stale -->",
        "```js\nrun('tools/glaze.sh')\n```",
    ],
)
def test_a_line_that_does_not_take_the_path_to_be_there_is_not_stale(project, text):
    project.commit({"tools/glaze.sh": SCRIPT, "AGENTS.md": f"{text}\n"})
    project.commit({"tools": None})
    assert project.stale() == []


def test_a_name_that_lives_deeper_or_is_ignored_is_not_stale(project):
    text = "Fixtures are in `conftest.py`, and builds in `dist/app.js`.\n\n```\nkiln/\n└── src/\n    └── cli/\n```\n"
    files = dict.fromkeys(("conftest.py", "cli/main.py", "dist/app.js", "kiln/a.py"), "pass\n")
    project.commit({**files, "AGENTS.md": text})
    deeper = {"tests/conftest.py": "import pytest\n", "src/cli/run.py": "import sys\n", ".gitignore": "dist/\n"}
    project.commit({**dict.fromkeys(files), **deeper})
    assert project.stale() == []


def test_a_link_must_be_exact_and_stays_relative(project):
    project.commit({"docs/guide.md": "# How to fire the kiln\n", "api/AGENTS.md": "See [how](../docs/guide.md)\n"})
    project.move("docs/guide.md", "docs/old/guide.md")
    assert project.mends("api/AGENTS.md") == [("../docs/guide.md", "../docs/old/guide.md")]


def test_only_a_whole_path_counts_in_a_line_written_after_it_had_gone(project):
    project.commit({"tools/glaze.sh": SCRIPT})
    project.move("tools/glaze.sh", "tools/check.sh")
    project.commit({"AGENTS.md": "- Run `glaze.sh`\n- Run `tools/glaze.sh`\n"})
    assert [(stale.line, stale.was_true, stale.is_certain) for stale in project.stale()] == [(2, False, False)]


def test_a_line_keeps_its_age_when_it_is_reworded_and_its_file_renamed(project):
    project.commit({"tools/glaze.sh": SCRIPT, "CLAUDE.md": "- Check the recipes with `glaze.sh` first\n"})
    project.commit({"tools": None})
    project.commit({"CLAUDE.md": None, "AGENTS.md": "* Always check the recipes with `glaze.sh` first.\n"})
    assert project.mends() == [("glaze.sh", "")]


def test_empty_files_are_not_renames_of_each_other(project):
    project.commit({"a/marker.txt": "", "AGENTS.md": "Keep `a/marker.txt`\n"})
    project.commit({"a": None, "b/__init__.py": ""})
    assert project.mends() == [("a/marker.txt", "")]


def test_a_file_that_was_moved_and_rewritten_is_an_uncertain_rename(project):
    project.commit({"tools/glaze.sh": SCRIPT, "AGENTS.md": "Run `tools/glaze.sh`\n"})
    project.commit({"tools": None, "bin/glaze.sh": "exec python -m kiln\n"})
    assert [(stale.replacement, stale.is_certain) for stale in project.stale()] == [("bin/glaze.sh", False)]
