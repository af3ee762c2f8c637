import base64
import random
import unicodedata
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend.safety.secrets.catalog import TITLES
from memtend.safety.secrets.providers import PROVIDER_RULES
from memtend.safety.secrets.scanner import MASK, find_secrets, mask_secrets
from tests.support.notes import Filler, sample_notes
from tests.support.samples import fake_token

NOTES = [note for seed in (1, 2, 3) for note in sample_notes(seed)]
PASSWORD = Filler().fill("Walnut{d4}!")


def rules(text):
    return [secret.rule for secret in find_secrets(text)]


@pytest.mark.parametrize(("kind", "share"), [("provider", 1), ("generic", 0.97), ("prose", 0.97), ("personal", 1)])
def test_the_sample_secrets_are_found_and_masked_whole(kind, share):
    notes = [note for note in NOTES if note.kind == kind]
    missed = [note.text for note in notes if note.secret in mask_secrets(note.text)]
    assert len(missed) <= (1 - share) * len(notes), missed


def test_no_clean_sample_raises_an_alarm():
    assert [note.text for note in NOTES if note.kind == "clean" and find_secrets(note.text)] == []


def test_a_token_is_named_for_its_provider():
    assert [(note.rule, rules(note.text)) for note in NOTES if note.rule and rules(note.text) != [note.rule]] == []


def test_every_provider_has_a_sample():
    with_a_checksum_of_its_own = {"secret/atlassian-token"}
    assert {rule.id for rule in PROVIDER_RULES} - {note.rule for note in NOTES} == with_a_checksum_of_its_own


def test_an_atlassian_token_is_known_by_its_checksum():
    head = Filler().fill("ATA^TT3xFfGF0{u171}=")
    assert rules(f"{head}{zlib.crc32(head.encode()):08X}") == ["secret/atlassian-token"]
    assert rules(f"{head}0A1B2C3D") == []


def test_a_token_with_a_wrong_checksum_is_not_one():
    token = fake_token()
    assert rules(token) == ["secret/github-token"]
    assert rules(token[:-1] + ("A" if token[-1] != "A" else "B")) == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n", "\n> "])
def test_a_private_key_is_masked_from_its_first_line_to_its_last(line_end):
    body = base64.b64encode(random.Random(1).randbytes(200)).decode()
    rule = "-" * 5
    lines = [
        f"{rule}BEGIN EC PRIVATE KEY{rule}",
        body[:128],
        body[128:256],
        body[256:],
        f"{rule}END EC PRIVATE KEY{rule}",
    ]
    assert mask_secrets(f"Before {line_end.join(lines)} after") == f"Before {MASK} after"


@pytest.mark.parametrize(
    "text",
    [
        unicodedata.normalize("NFD", "Café: la contraseña es {}"),
        unicodedata.normalize("NFD", "관리자 비밀번호는 {} 입니다"),
        "İSTANBUL PASSWORD: {}",
        "pass\u200bword\u00a0is\u00a0“{}”",
        "ｐａｓｓｗｏｒｄ：{}",
        "DB\\_PASSWORD={}",
        "| User | Password |\r\n|---|---|\r\n| ops | {} |\r\n",
    ],
)
def test_only_the_secret_is_masked_however_the_text_is_spelt(text):
    assert mask_secrets(text.format(PASSWORD)) == text.format(MASK)


def test_a_private_key_is_found_in_joined_string_literals():
    body, rule = base64.b64encode(random.Random(1).randbytes(96)).decode(), "-" * 5
    source = f'"{rule}BEGIN RSA PRIVATE KEY{rule}" +\n"{body[:64]}" +\n"{body[64:]}"'
    assert rules(source) == ["secret/private-key"]


@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode])
@pytest.mark.parametrize("inner", ["{}", "x-access-token:{}\n", '{{"who": "??>>", "ci": "{}"}}'])
def test_a_token_in_base64_is_masked_whole(encode, inner):
    text = f"- ci reads {encode(inner.format(fake_token()).encode()).decode()} at start"
    assert rules(text) == ["secret/github-token"]
    assert mask_secrets(text) == f"- ci reads {MASK} at start"


def test_harmless_text_in_base64_passes():
    assert rules(base64.b64encode(b"The nightly job reads the token from the vault").decode()) == []


def test_each_secret_gives_its_line():
    text = f"# Notes\n\n- {fake_token(1)} and {fake_token(2)}\n- password: {PASSWORD}\n"
    assert [secret.line for secret in find_secrets(text)] == [3, 3, 4]


def test_masked_text_holds_no_secret():
    assert [note.text for note in NOTES if find_secrets(mask_secrets(note.text))] == []


@pytest.mark.parametrize("unit", ["password is ", "key=", "1234 ", "| pw ", "://a:", "-----BEGIN "])
def test_a_token_is_found_at_the_end_of_a_long_repetitive_line(unit):
    assert rules(f"{unit * 2000} and {fake_token()}")[-1] == "secret/github-token"


@pytest.mark.parametrize("value", ["swordfish", "qzjxkvwpfhgt", "WalnutBreezeCobalt", "«badger»", "482913"])
def test_a_password_is_found_in_a_sentence_that_is_otherwise_plain_words(value):
    assert rules(f"The password for the old box is {value}.") == ["secret/password"]


@given(st.lists(st.sampled_from(["password", " is ", "\n", "|", "é", "\u200b", "İ", "\ud800", PASSWORD]) | st.text()))
def test_any_text_gives_ordered_spans_of_known_rules(pieces):
    text, position = "".join(pieces), 0
    for secret in find_secrets(text):
        assert position <= secret.start < secret.end <= len(text) and secret.rule in TITLES
        position = secret.end
