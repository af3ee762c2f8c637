"""What a fact's own words say of time."""

from dataclasses import replace
from datetime import date, timedelta

from memtend.recall.passages import Passage, PassageKind
from memtend.text.cues import Cue, has
from memtend.text.ends import last_day


def with_timing(passage: Passage) -> Passage:
    if not passage.is_fact or passage.is_retired or passage.kind is PassageKind.RECORD:
        return passage
    said_on = None if passage.origin == "imported" else passage.date  # an import's date is not that day
    end = last_day(passage.text, said_on)
    if end and end < date.max:
        passage = replace(passage, has_own_end=True, is_retired=True, until=end + timedelta(days=1))
    # Core is printed as a person approved it, and as `check` counts it.
    if said_on and passage.kind is not PassageKind.CORE and has(Cue.RELATIVE_DAY, passage.text):
        return replace(passage, names_a_relative_day=True)
    return passage
