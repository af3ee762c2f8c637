"""What memtend writes must pass its own scan, whichever digits chance gives an id."""

import random

import pytest

from memtend.safety.secrets.catalog import DETECTORS
from memtend.safety.secrets.scanner import find_secrets
from tests.support.notes import Filler
from tests.support.samples import fake_token

# A capture is named for its trigger, which may be any word that the scanner takes as a label.
WORDS = sorted({word for detector in DETECTORS for word in detector.keywords if word.replace(" ", "").isalpha()})
FORMS = [
    "- `2026-06-01-{word}.md` file:{id12} {id12} {id12} deferred:{id12}",
    "+- `2026-06-01-{word}.md` {id12}",
    "- `run 2026-06-07` applied:{id12} outside:{id12}",
    "- Taken from `log/runs/2026-06-01-101500123456-{word}-{id8}.md`",
    "- Add a rule on the {word}: waits for approval as promote-{id8}",
    "- {word}: `mend-{id8}-2`",
    "- A fact (observed, 2026-06-01, source: Reset the {word} [{id6}])",
    "- `{word}.png`: 1200 bytes, sha256 {id64}",
]


def with_check_digits(country, account):
    remainder = int("".join(str(int(char, 36)) for char in f"{account}{country}00")) % 97
    return f"{country}{98 - remainder:02d}{account}"


class Ids(dict):
    def __init__(self, alphabet, seed):
        self.alphabet, self.random = alphabet, random.Random(seed)

    def __missing__(self, name):
        return "".join(self.random.choices(self.alphabet, k=int(name.removeprefix("id"))))


@pytest.mark.parametrize("alphabet", ["0123456789abcdef", "0123456789"])
@pytest.mark.parametrize("form", FORMS)
def test_no_id_is_a_finding_beside_any_label(form, alphabet):
    ids = Ids(alphabet, seed=1)
    lines = [form.replace("{word}", word.replace(" ", "-")).format_map(ids) for word in WORDS]
    assert [line for line in lines if find_secrets(line)] == []


@pytest.mark.parametrize("line", ["- `2026-06-01-iban.md` {} {}", "- Fixed by {} {}"])
@pytest.mark.parametrize("account", ["3fa99c1d51b277e00c4f", "37040158053271309921"])
def test_two_digests_with_an_accounts_check_digits_are_no_iban(line, account):
    digits = with_check_digits("ad", account)
    assert find_secrets(line.format(digits[:12], digits[12:])) == []


def test_an_iban_in_lower_case_is_found_when_it_is_called_one():
    account = Filler().fill("{iban DE spaced}").lower()
    assert [secret.rule for secret in find_secrets(f"- IBAN: {account}")] == ["personal/iban"]


def test_a_ledger_line_hides_no_secret():
    assert len(find_secrets(f"- `{fake_token()}.md` 3fa99c1d51b2\n- `a.md` 3fa99c1d51b2 {fake_token(2)}")) == 2
