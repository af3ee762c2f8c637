"""Dates and confidences as people write them."""

from datetime import date

import pytest

from memtend.text.dates import BadDate, parse_date


@pytest.mark.parametrize("text", ["02.04.2026", "2.4.2026", "02.04.2026 10:30"])
def test_a_date_with_dots_has_its_day_first(text):
    assert parse_date(text) == date(2026, 4, 2)


@pytest.mark.parametrize("text", ["02/04/2026", "02-04-2026"])
def test_a_date_with_slashes_or_dashes_is_still_not_guessed(text):
    with pytest.raises(BadDate, match="ambiguous"):
        parse_date(text)


def test_a_confidence_may_be_a_word_in_a_header_or_a_bracket(repo):
    for word in ("low", "High"):
        repo.write(f"memory/semantic/tools/{word}.md", f"---\nconfidence: {word}\n---\n- Runs the build\n")
    repo.write("memory/project/notes.md", "- Logs go to Loki (observed, 02.04.2026, confidence: medium)\n")
    assert repo.findings() == []
    assert repo.json("recall", "Loki")["hits"][0]["date"] == "2026-04-02"
    assert repo.json("recall", "runs the build")["hits"][0]["path"].endswith("High.md")
