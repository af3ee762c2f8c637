from hypothesis import given
from hypothesis import strategies as st

from memtend.matching.word_sets import WordSets

WORDS = st.frozensets(st.sampled_from("abcde"))


@given(st.lists(WORDS), WORDS)
def test_it_finds_what_comparing_with_every_item_would(items, words):
    index = WordSets()
    for item in items:
        index.add(item, item)
    assert index.nested_with(words) == [item for item in items if item <= words or words <= item]
