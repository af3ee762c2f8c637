"""Which lines of a comment are commands, and what each one captures."""

from datetime import date

import pytest

from memtend.capture.review_comments import MOST_COMMANDS, has_command, read_commands
from tests.support.samples import fake_token

LINE = "/memtend remember Pallets are blue"


def read(body, path=""):
    return read_commands(body, path=path, source="a comment", day=date(2026, 6, 3))


@pytest.mark.parametrize(
    "body",
    [
        LINE,
        f"Looks fine.\r\n{LINE}  \r\nThanks",
        f"\ufeff  {LINE}",
        '/Memtend\xa0Remember:  "Pallets are blue"',
        "/memtend remember “Pallets are blue”",
        "/memtend remember that Pallets are blue",
        f"> Are they red?\n\n{LINE}",
        f"```\ncode\n```\n{LINE}\n> {LINE} too",
        f"Use `<pre>` here, or <code>this</code>.\n{LINE}",
    ],
)
def test_a_line_that_starts_with_the_command_counts(body):
    (fact,) = read(body).items
    assert (fact.claim, fact.origin) == ("Pallets are blue", "confirmed")


@pytest.mark.parametrize(
    "body",
    [
        f"> {LINE}",
        f"```text\n{LINE}\n```",
        f"~~~\n{LINE}",
        f"````\n```\n{LINE}\n```\n````",
        f"- Try:\n  ```\n  {LINE}\n  ```",
        f"```suggestion\n{LINE}\n```",
        f"Like this:\n\n    {LINE}",
        f"`{LINE}`",
        f"You could write {LINE}",
        f"<!--\n{LINE}\n-->",
        f"<blockquote>\n\n{LINE}\n\n</blockquote>",
        f"<pre lang='sh'>\n{LINE}\n</pre>",
        f"Agreed\n\n-----Original Message-----\n{LINE}",
        "/memtendency remember Pallets are blue",
    ],
)
def test_words_that_are_quoted_or_only_shown_do_not(body):
    assert not has_command(body)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("/memtend", "no command"),
        ("/memtend remeber Pallets are blue", "remember"),
        ("/memtend forget", "nothing to forget"),
        ("/memtend remember\nPallets are blue", "same line"),
        (f"{LINE},\nexcept in winter", "one line"),
        ("/memtend correct Be brief --tag vioce", "voice"),
        ("/memtend remember Pallets are blue --rule", "has no --rule"),
        (f"{LINE} --path ../x", "not a glob"),
        (f"> Someone wrote:\n{LINE}", "blank line"),
        (f"{LINE}{' and blue' * 900}", "too long"),
    ],
)
def test_a_malformed_command_is_refused_with_its_remedy(body, said):
    found = read(body)
    assert found.items == [] and said in found.refused[0].text


def test_a_malformed_command_does_not_carry_a_secret_along():
    token = fake_token()
    for body in (f"/memtend {token}", f"/memtend remeber {token}", f"/memtend correct Be brief --tag {token}"):
        assert token[4:24].lower() not in str(read(body)).lower()


def test_options_stand_at_either_end_and_other_flags_are_text():
    (found,) = read('/memtend correct --skill review "Never push with --force" --tag omission --rule').items
    assert (found.delta, found.tags, found.strength, found.skill) == (
        "Never push with --force",
        ("omission",),
        "rule",
        "review",
    )
    for text in ("Deploy with --dry-run", "Releases need `git push --tag v1`", "Pass --key first, then the file"):
        assert read(f"/memtend remember {text}").items[0].claim == text


def test_a_comment_on_a_file_holds_for_that_file_unless_it_says_otherwise():
    lines = (LINE, f"{LINE} --path 'web/**'", f"{LINE} --entity accounts/acme", "/memtend correct Keep it thin")
    assert [item.applies_to for item in read("\n".join(lines), "app/[id].py").items] == [
        "app/[id].py",
        "web/**",
        "",
        "app/[id].py",
    ]


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("The port is 8081, not 8080", "fact"),
        ("Use pnpm, not npm", "process"),
        ("Migrations need a rollback", "process"),
    ],
)
def test_a_correction_with_no_tag_gets_the_likely_one(text, tag):
    assert read(f"/memtend correct {text}").items[0].tags == (tag,)


def test_a_correction_that_is_worded_as_a_rule_is_one():
    found = read("/memtend correct Never mock the database\n/memtend correct Lead with the result")
    assert [item.strength for item in found.items] == ["rule", "nudge"]


def test_a_comment_has_a_limit():
    found = read(f"{LINE}\n" * 500)
    assert len(found.items) == MOST_COMMANDS and len(found.refused) == 1
