from hypothesis import given
from hypothesis import strategies as st

from memtend.text.keywords import Keywords

ALPHABET = "ab/é密 \t\n\u00a0"


@given(st.sets(st.text(ALPHABET, min_size=1, max_size=6).filter(str.strip)), st.lists(st.text(ALPHABET), max_size=3))
def test_the_search_finds_what_trying_every_position_finds(keywords, texts):
    searcher = Keywords(keywords)
    for text in [*texts, "".join(sorted(keywords))]:
        expected = [(word, at) for word in keywords for at in range(len(text)) if text.startswith(word, at)]
        assert sorted(searcher.find_all(text)) == sorted(expected)
        assert searcher.any_in(text) == bool(expected)


def test_a_keyword_is_found_after_more_words_than_are_remembered():
    searcher = Keywords(["log in"])
    text = " ".join(f"w{number}" for number in range(210_000))
    assert list(searcher.find_all(f"{text} blog inside")) == [("log in", len(text) + 2)]
    assert list(searcher.find_all("blog inside")) == [("log in", 1)]
