import posixpath
from itertools import permutations

import pytest

from tests.support.repo import TODAY

FOLDER = "../.claude/memory"
INDEX = f"{FOLDER}/MEMORY.md"
KILN = "- [Kiln](kiln.md) - the kiln service\n"
GLAZE = "---\nname: Glaze\ndescription: Regenerate the table first\n---\nIt drifts.\n"
PLAN = "# Move plan\n\n- [x] Pack\n- [x] Drive\n"


def with_folder(repo, index, **topics):
    files = {f"{FOLDER}/{name}.md": text for name, text in ({"kiln": "It is hot.\n"} | topics).items()}
    repo.commit({INDEX: index, **files})
    repo.consolidate()
    return [proposal["id"] for proposal in repo.proposals()]


def approve(repo, names):
    repo.run("approve", *names, "--yes", "--today", TODAY)


def is_settled(repo):
    repo.consolidate()
    return repo.proposals() == []


def test_proposals_on_one_index_can_be_approved_in_any_order(repo):
    index = f"# Memory\r\n\r\n{KILN}- [Slip](slip.md) - slip\n- [Move](move.md) - the move\n".replace("p\n", "p\r\n")
    index = index.replace("service\n", "service\r\n").replace("move\n", "move\r\n")
    names = with_folder(repo, index, glaze=GLAZE, move=PLAN)
    assert len(names) == 3 and repo.read(INDEX) == index
    start = repo.git("rev-parse", "HEAD")
    repo.consolidate()
    assert repo.git("rev-parse", "HEAD") == start
    for order in permutations(names):
        repo.git("reset", "-q", "--hard", start)
        approve(repo, order)
        wanted = f"# Memory\n\n{KILN}- [Glaze](glaze.md) - Regenerate the table first\n"
        assert repo.read(INDEX) == wanted.replace("\n", "\r\n")
    assert not (repo.root / ".claude/memory/move.md").exists()
    assert "Drive" in repo.under("memory/archive") and "slip.md" in repo.under("memory/archive")
    assert is_settled(repo) and repo.errors("--range", f"{start}..HEAD") == set()


def test_what_was_rejected_is_not_asked_again_beside_something_new(repo):
    names = with_folder(repo, f"{KILN}- [Slip](slip.md) - slip\n", glaze=GLAZE, move=PLAN)
    for name in names:
        repo.run("reject", name, "--today", TODAY)
    assert is_settled(repo)
    approve(repo, with_folder(repo, f"{KILN}- [Slip](slip.md) - slip\n- [Ash](ash.md) - ash\n", clay="Clay shrinks.\n"))
    index = repo.read(INDEX)
    assert "slip.md" in index and "clay.md" in index and "ash.md" not in index and "glaze.md" not in index


@pytest.mark.parametrize(
    ("index", "line"),
    [
        ("* [kiln.md](./kiln.md): the kiln\n", "* [glaze.md](./glaze.md): Regenerate the table first\n"),
        ("- **[Kiln](kiln.md)** — the kiln\n", "- **[Glaze](glaze.md)** — Regenerate the table first\n"),
        ("- `kiln.md` - the kiln\n", "- `glaze.md` - Regenerate the table first\n"),
        ("- [[kiln]]\n", "- [[glaze]]\n"),
        (
            "| File | On |\n|---|---|\n| [Kiln](kiln.md) | it |\n",
            "| [Glaze](glaze.md) | Regenerate the table first |\n",
        ),
    ],
)
def test_a_new_line_is_written_like_the_others_and_next_to_them(repo, index, line):
    approve(repo, with_folder(repo, f"{index}\n## Notes\n\nKeep it short.\n", glaze=GLAZE))
    assert repo.read(INDEX) == f"{index}{line}\n## Notes\n\nKeep it short.\n"


def test_a_dead_entry_leaves_its_neighbours_on_the_line_and_a_moved_file_is_followed(repo):
    index = "- [Kiln](kiln.md) · [Slip](slip.md) · [Glaze](glaze.md)\n- [Ash](wood_ash.md) - ash\n"
    approve(repo, with_folder(repo, index, glaze=GLAZE, **{"wood-ash": "Sieve it.\n"}))
    assert repo.read(INDEX) == "- [Kiln](kiln.md) · [Glaze](glaze.md)\n- [Ash](wood-ash.md) - ash\n"


def test_an_index_that_is_in_order_in_its_own_way_draws_no_question(repo):
    repo.write("../.gitignore", "*.local.md\n")
    repo.write("../CLAUDE.md", "Read .claude/memory/handoff.md first.\n")
    index = (
        f"{KILN}- [Mine](me.local.md) - not in git\n- Fire slowly, as [the old note](gone.md) said\n"
        "- [Guide](https://example.com/guide.md)\n\n```\n- [Title](file.md) - an example\n```\n\n"
        "See also `wood-ash`, and the steps `s2-*`…`s10-*`.\n"
    )
    topics = {"wood-ash": "Sieve it.\n", "s9-trim": "Trim.\n", "README": "About.\n", "handoff": "Go on.\n"}
    assert with_folder(repo, index, **topics) == []


@pytest.mark.parametrize(
    ("text", "is_finished"),
    [
        ("---\nstatus: done\n---\n# Move plan\n", True),
        ("# Move plan\n\n**Status:** Completed 2026-05-01\n", True),
        ("# Move plan (DONE)\n", True),
        ("# Move plan\n\n- [x] Pack\n- [ ] Drive\n", False),
        ("# Move plan\n\nStatus: in progress\n\n- [x] Pack\n- [x] Drive\n", False),
        ("---\ndescription: Move plan, step 1 done\n---\n", False),
        ("---\ndescription: Move plan, merged; the cleanup is next\n---\n", False),
        ("# Move plan\n\n## Step 1\n\nStatus: done\n", False),
        ("---\ndescription: Move plan, and PR1 (the boxes) DONE.\n---\n", False),
        ("---\ndescription: Move plan. Phase 1 - done\n---\n", False),
        ("# What we learnt\n\nStatus: complete\n\n- [x] Pack early\n", False),
        ("# What the release needs\n\n- [x] Tags\n- [x] Notes\n", False),
    ],
)
def test_only_a_plan_that_is_done_as_a_whole_is_archived(repo, text, is_finished):
    assert bool(with_folder(repo, f"{KILN}- [Move](move.md) - the move\n", move=text)) == is_finished


def test_notes_leave_an_index_that_is_past_its_load_limit(repo):
    notes = "".join(f"- Firing {number} went well\n" for number in range(200))
    top = "# Memory\n\n## Start here\n\n" + "".join(f"- Read rule {number} first\n" for number in range(10))
    index = f"{top}\n## Firing log\n\n{notes}\n## Topics\n\n{KILN}- [Slip](slip.md) - slip\n"
    approve(repo, with_folder(repo, index))
    pointer = "- [Firing log](firing-log.md) - notes that outgrew this index\n"
    assert repo.read(INDEX) == f"{top}\n## Firing log\n\n{pointer}\n## Topics\n\n{KILN}"
    assert repo.read(f"{FOLDER}/firing-log.md") == f"# Firing log\n\n{notes}" and is_settled(repo)


@pytest.mark.parametrize(("count", "summary"), [(210, "a pot"), (60, "a pot " * 80)])
def test_an_index_of_entries_alone_goes_on_in_a_second_file(repo, count, summary):
    entries = [f"- [Pot {number}](pot{number}.md) - {summary.strip()}\n" for number in range(count)]
    topics = {f"pot{number}": "A pot.\n" for number in range(count)}
    index = KILN + "".join(entries[:-1]) + "- [Slip](slip.md) - slip\n" + entries[-1]
    approve(repo, with_folder(repo, index, **topics))
    both = repo.read(INDEX) + repo.read(f"{FOLDER}/more-memory.md")
    assert all(both.count(entry) == 1 for entry in entries) and "slip.md" not in both
    assert "budget/load-limit" not in repo.run("check").stdout and is_settled(repo)


def test_the_top_of_the_only_section_of_notes_stays_in_the_index(repo):
    notes = [f"- Firing {number} went well\n" for number in range(200)]
    approve(repo, with_folder(repo, f"## Log\n{''.join(notes)}## Topics\n{KILN}"))
    assert notes[0] in repo.read(INDEX) and KILN in repo.read(INDEX) and notes[-1] in repo.read(f"{FOLDER}/log.md")


@pytest.mark.parametrize("name", ["CLAUDE.md", "../rules/new.md", "../../docs/new.md"])
def test_a_proposal_can_create_no_file_but_a_topic(repo, name):
    (proposal,) = with_folder(repo, KILN + "".join(f"- Note {number}\n" for number in range(200)))
    file = f"queue/proposals/{proposal}.md"
    path = posixpath.normpath(f".claude/memory/{name}")
    repo.commit({file: repo.read(file).replace(".claude/memory/more-memory.md", path)})
    repo.run("approve", proposal, "--yes", ok=(1, 2))
    assert not (repo.root / path).exists()


def test_a_waiting_proposal_goes_stale_when_a_person_has_seen_to_it(repo):
    index = f"{KILN}- [Slip](slip.md) - slip\n"
    assert len(with_folder(repo, index, glaze=GLAZE)) == 2
    assert with_folder(repo, f"- [Glazes](glaze.md) - mine\n{index}", slip="Sieve it.\n") == []


def test_the_first_entry_of_a_file_of_notes_gets_a_section(repo):
    approve(repo, with_folder(repo, "# Memory\n\n## Build\n\n- Use make\n"))
    assert repo.read(INDEX).endswith("- Use make\n\n## Topic files\n\n- [Kiln](kiln.md) — It is hot.\n")


@pytest.mark.parametrize("change", [("rm", "-q", "glaze.md"), ("mv", "glaze.md", "enamel.md")])
def test_a_topic_that_git_saw_go_is_asked_about_once(repo, change):
    assert with_folder(repo, f"{KILN}- [Glaze](glaze.md) - glaze, and how to mix it\n", glaze=GLAZE) == []
    repo.git("-C", ".claude/memory", *change)
    repo.commit()
    repo.consolidate()
    names = [proposal["id"] for proposal in repo.proposals()]
    repo.consolidate()
    assert [proposal["id"] for proposal in repo.proposals()] == names
    approve(repo, names)
    assert "glaze.md" not in repo.read(INDEX) and repo.read(INDEX).count("enamel.md") == (change[0] == "mv")
    assert is_settled(repo)


def test_an_index_at_its_limit_is_left_as_it_is(repo):
    assert with_folder(repo, KILN + "".join(f"- Note {number}\n" for number in range(199))) == []
