from datetime import date

import pytest

from memtend.text.ends import last_day, may_give_an_end

WEDNESDAY = date(2026, 3, 4)


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("The schema is frozen until 2026-03-20", "2026-03-20"),
        ("Until 20 March 2026, deploys need a second pair of eyes.", "2026-03-20"),
        ("No releases through Friday, March 20th because of the audit", "2026-03-20"),
        ("Mara is away till 5 Jan", None),
        ("Mara is away till 5 Sept", "2026-09-05"),
        ("Deploys are frozen until Friday", "2026-03-06"),
        ("Deploys are frozen until next Friday", "2026-03-13"),
        ("Deploys are frozen until Monday", "2026-03-09"),
        ("Deploys are frozen until tomorrow", "2026-03-05"),
        ("Deploys are frozen until the end of the month", "2026-03-31"),
        ("Das Schema ist bis zum 20.03.2026 eingefroren", "2026-03-20"),
        ("It was slow, but is frozen (until 2026-03-20)", "2026-03-20"),
        ("We ran Jest until 2026-01-01", None),
        ("Use v1 until 2026-03-20, then v2", None),
        ("The pilot runs until 2026-03-20. Its owner is Mara", None),
        ("Frozen until 03/04/2026", None),
        ("Retry until the queue is empty", None),
        ("Retry until 3 workers answer", None),
        ("Support answers Monday through Friday", None),
        ("The cache is kept until Friday every week", None),
        ("Tokens are good until the end of the month in which they are made", None),
    ],
)
def test_the_end_that_a_text_gives(text, end):
    assert last_day(text, WEDNESDAY) == (end and date.fromisoformat(end))
    assert may_give_an_end(text) or not end
