"""While a proposal waits, `boot` warns of the line that it would take away."""

from tests.support.repo import TODAY
from tests.support.samples import correction

PROJECT = "memory/project/project.md"
OLD = "## Facts\n- The primary database is PostgreSQL (observed, 2026-03-01, source: a run)\n"


def given(repo, text):
    (line,) = [line for line in repo.boot().splitlines() if text in line]
    return line


def test_a_line_is_doubted_only_while_its_proposal_waits(repo):
    repo.commit({PROJECT: OLD})
    assert "doubted" not in repo.boot()
    repo.learn(facts=[{"claim": "The primary database is MySQL"}])
    assert given(repo, "PostgreSQL").endswith("(doubted: another line may replace it)")
    assert "doubted" not in given(repo, "MySQL")
    repo.run("remember", "Invoices go out on Mondays", "--today", TODAY)
    assert "doubted" in given(repo, "PostgreSQL")
    repo.run("reject", repo.proposal("PostgreSQL")["id"], "--today", TODAY)
    assert "doubted" not in repo.boot()


def test_source_derived_text_casts_no_doubt(repo):
    repo.commit({"memory/semantic/systems/shop.md": f"# Shop\n\n{OLD}"})
    claim = {"claim": "The primary database is MySQL", "entity": "systems/shop", "source": "https://example.test/db"}
    repo.learn(facts=[claim])
    assert repo.proposal("PostgreSQL")["source_derived"]
    assert "doubted" not in given(repo, "PostgreSQL")


def test_a_doubt_never_costs_core_a_rule(repo):
    rules = "".join(f"- Ask before {thing} (confirmed, 2026-03-01)\n" for thing in ("deploying", "mailing clients"))
    repo.commit({"memory/core/autonomy.md": f"## Rules\n{rules}"})
    repo.teach(correction(1, "Never ask before deploying", "scope", strength="rule", date="2026-06-01"))
    assert "doubted" in given(repo, "Ask before deploying")
    boots = (repo.run("boot", "--tokens", tokens, ok=(0, 2)).stdout for tokens in range(50, 120, 3))
    assert all("mailing clients" in boot for boot in boots if "doubted" in boot)
