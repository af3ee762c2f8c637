"""Stems, content words and negation."""

import subprocess
import sys

import pytest

from memtend.text.stems import content_words, is_negative, stem, stem_start


@pytest.mark.parametrize(("one", "other"), [("renews", "renewal"), ("policies", "policy"), ("тесты", "тестов")])
def test_forms_of_one_word_meet(one, other):
    assert stem(one) == stem(other)


@pytest.mark.parametrize(("one", "other"), [("container", "contact"), ("postgres", "postgis"), ("a/tests", "a/test")])
def test_words_that_only_start_alike_stay_apart(one, other):
    assert stem(one) != stem(other)


@pytest.mark.parametrize("word", ["dying", "skies", "happy", "hoping", "possibility", "running", "v2.3"])
def test_a_word_holds_the_start_of_its_stem(word):
    assert word.startswith(stem_start(stem(word)))


def test_make_counts_as_a_word_except_in_make_sure():
    assert content_words("Make sure to run make") == content_words("Run make") != content_words("Run")


@pytest.mark.parametrize(
    ("negated", "plain"),
    [
        ("Don’t squash", "Pass --no-verify"),
        ("Never deploy", "Never deploy without tests"),
        ("Keinesfalls rebasen", "Immer rebasen"),
        ("不要用 npm", "测试非常重要"),
        ("npm は使わない", "npm を使う"),
    ],
)
def test_negation_is_seen_in_each_script(negated, plain):
    assert is_negative(negated) and not is_negative(plain)


def test_the_gate_does_not_load_the_stemmer():
    code = "import sys, memtend.checks.gate, memtend.checks.trust; sys.exit('snowballstemmer' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
