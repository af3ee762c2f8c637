"""Which stored text counts as outside, when most files are passed over unparsed."""

import pytest

from memtend.memory.snapshot import Snapshot
from memtend.safety.outside_texts import OutsideTexts
from memtend.safety.provenance import Provenance

CLAIM = "Wants a zebra code on invoices"


@pytest.mark.parametrize(
    ("page", "is_outside"),
    [
        (f"- {CLAIM} (observed, 2026-06-01, source: [[tips]])\n", True),
        (f"- {CLAIM} (observed, 2026-06-01, Source: a call (short), and [[tips]])\n", True),
        (f"- {CLAIM} (observed, 2026-06-01,\n  source: [[tips]])\n", True),
        (f"---\nsource:\n  - '[[tips]]'\n---\n- {CLAIM}\n", True),
        (f"- {CLAIM} (observed, 2026-06-01, source: a call (short),\n  [[tips]])\n", True),
        (f"# Acme\n- {CLAIM} (observed, 2026-06-01, a call (short) [[tips]])\n", True),
        (f"---\nsource : '[[tips]]'\n---\n- {CLAIM}\n", True),
        (f"---\nsource: >\n  [[tips]]\n---\n- {CLAIM}\n", True),
        (f"---\nsource: # where\n- '[[tips]]'\n---\n- {CLAIM}\n", True),
        (f"---\nsource-derived: true\n---\n- {CLAIM}\n", True),
        (f"- {CLAIM} (observed, 2026-06-01, source: a call)\n- See [[tips]]\n", False),
    ],
)
def test_a_fact_is_known_however_it_names_its_source(page, is_outside):
    snapshot = Snapshot({"memory/semantic/accounts/acme.md": page.encode(), "memory/sources/web/tips.md": b"Advice.\n"})
    assert OutsideTexts(snapshot, Provenance(snapshot)).is_copied_in(CLAIM) is is_outside
