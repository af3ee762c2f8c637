"""What may be saved: each rule, with something that it must stop and something like it that it must not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend.capture.guards import screen, screen_guess
from memtend.capture.skips import Reason
from memtend.text.cues import Cue, has
from tests.bench.capture import score_extractor, score_guards
from tests.support.samples import fake_token

LONG_CODE = "function total(cart) { let sum = 0; for (const row of cart) { sum += row.price; } return sum; }"


@pytest.mark.parametrize(
    ("reason", "junk", "durable"),
    [
        ("secret", f"The deploy token is {fake_token()}", "The deploy token is kept in Vault"),
        ("secret", "SMTP_HOST=mail.internal SMTP_PORT=2525", "NODE_ENV=test pnpm vitest"),
        ("secret", "Ada was diagnosed with epilepsy", "Patients who have diabetes are flagged by triage"),
        ("in_progress", "Currently fixing the login test", "The API is currently using Postgres"),
        ("in_progress", "The upgrade is in progress", "Orders that are in progress cannot be cancelled"),
        ("in_progress", "TODO: drop the debug output", "`TODO` comments carry a ticket number"),
        ("in_progress", "Ich arbeite gerade an der Suche", "Die Suche läuft auf OpenSearch"),
        ("in_progress", "正在重构支付模块", "支付模块使用 Stripe"),
        ("in_progress", "Upgrading the ORM", "Upgrading the ORM needs a new lock file"),
        ("in_progress", "The mirror is having an outage", "The mirror is running on the old host"),
        ("in_progress", "Once it builds I will tag it", "Once it builds, the bot tags it"),
        ("in_progress", "[ ] Export to CSV", "[id] folders hold the dynamic routes"),
        ("in_progress", "Dark mode ⏳", "❌ Never log card numbers"),
        ("in_progress", "Phase 2 - pending", "Phase 2 of the handshake exchanges keys"),
        ("in_progress", "**Billing**: not started", "**Billing**: Stripe, with webhooks"),
        ("in_progress", "Should we cache the rates?", "Why no cache? Rates change by the second"),
        ("in_progress", "Add a login page", "Add a migration for each new column"),
        ("in_progress", "Set up the staging database", "`POST /users` - Create a user"),
        ("in_progress", "Test the checkout flow", "Test framework: pytest"),
        ("in_progress", "Search will be implemented with Tantivy", "Search will time out on an empty index"),
        ("in_progress", "Настроить резервное копирование", "Резервные копии хранятся в S3"),
        ("in_progress", "[WIP] Export to CSV", "[beta] flags are read at start"),
        ("in_progress", "Do we still need the cache", "Do not clear the cache"),
        ("in_progress", "Todo - rotate the keys", "Todo - a task that belongs to a project"),
        ("in_progress", "Hosting: to be decided", "Hosting: Hetzner"),
        ("in_progress", "Add `due` column to `orders`", "Add new routes to `app/routes`"),
        ("in_progress", "**Metrics**: Could add counters", "**Metrics**: counters go to StatsD"),
        ("in_progress", "هل نحتاج إلى ذاكرة مؤقتة؟", "الفواتير تصدر شهريا"),
        ("in_progress", "Η σελίδα σύνδεσης ολοκληρώθηκε", "Η σελίδα σύνδεσης χρησιμοποιεί OAuth"),
        ("in_progress", "หน้าเข้าสู่ระบบเสร็จแล้ว", "หน้าเข้าสู่ระบบใช้ OAuth"),
        ("in_progress", "Giriş sayfası tamamlandı", "Giriş sayfası OAuth kullanır"),
        ("transient", "Страница входа готова", "Готовые отчёты хранятся в S3"),
        ("transient", "~~Export to CSV~~", "~~npm~~ pnpm installs the packages"),
        ("transient", "Logging set up", "Logging is set up in `main.py`"),
        ("transient", "Removed the lock to avoid a stall", "Avoid locks in the worker"),
        ("transient", "Today I learned that the build is red", "Today I learned that the importer needs UTF-8"),
        ("transient", "In this session I fixed the login", "In this session we found that uploads use the proxy"),
        ("transient", "The queue was slow this morning", "The seed needs Redis, as we found out this morning"),
        ("transient", "[x] Export to CSV", "x is the width in tiles"),
        ("transient", "✅ 登录页面已完成", "✅ Use named exports"),
        ("transient", "**Search**: Implemented fuzzy matching", "**Search**: Enhanced trigram matching"),
        (
            "transient",
            "2026-03-02: Redacted the header in debug logs",
            "2026-03-02: We chose SQS because it is managed",
        ),
        ("transient", "Fixed the sticky header", "Fixed width columns in all reports"),
        ("transient", "Добавлена поддержка тёмной темы", "Тёмная тема включается в настройках"),
        ("transient", "ログイン画面の実装完了", "認証は Firebase を使用"),
        ("too_specific", "Running make printed 3 warnings", "Labels are printed in bay nine"),
        ("transient", "Merged main into the branch", "Merged branches are deleted"),
        ("transient", "Tried Bun for the server", "Tried Bun for the server and dropped it: no Oracle driver"),
        ("transient", "Yesterday's deploy was slow", "Yesterday's partitions are compacted at 01:00"),
        ("transient", "Naprawiłem błąd logowania", "Wybrałem SQLite do testów"),
        ("transient", "Поправил опечатку", "Портал работает на Django"),
        ("self_referential", "Memory already has the port", "The memory pool is already thread-safe"),
        ("transient", "Patched lodash", "Structured logging with zap"),
        ("transient", "The scanner reported nothing odd", "The team adopted the scanner"),
        ("out_of_scope", "The user bakes bread on Sundays", "The user picks a plan at signup"),
        ("transient", "The build is red right now", "The build fails unless Docker is running"),
        ("transient", "Fixed the typo in the footer", "Fixed-price plans are billed in advance"),
        ("transient", "Checked git status", "Check git status before a release"),
        ("transient", "Investigated the slow export", "Investigated the slow export: it lacks an index on dates"),
        ("transient", "The cache was reviewed", "Every migration is reviewed"),
        ("too_specific", "The repro is in scratch_bug.py", "Fixtures are named test_<module>.json"),
        ("too_specific", "148 passed, 2 skipped in 12.41s", "The suite takes about 12 seconds"),
        ("too_specific", "KeyError: 'tenant'", "KeyError: 'tenant' means the fixtures were not loaded"),
        ("too_specific", LONG_CODE, "Totals come from `total(cart)`"),
        ("too_specific", "utils.py imports os", "Only utils.py may import os"),
        ("self_referential", "The port is already recorded in memory", "Sessions are kept in memory"),
        ("self_referential", "Nothing new to save", "Project memory should stay project-only"),
        ("out_of_scope", "The user prefers dark themes", "The user is redirected after login"),
        ("out_of_scope", "I hate long meetings", "Long jobs go to the slow queue"),
        ("out_of_scope", "My instructions come from ~/.claude/CLAUDE.md", "AGENTS.md is generated by make agents"),
        ("policy_belongs_in_docs", "All engineers must sign their commits", "Every migration must be reversible"),
    ],
    ids=lambda text: "token" if fake_token() in text else text[:24],
)
def test_a_guard_stops_junk_and_keeps_its_durable_neighbour(reason, junk, durable):
    assert screen(junk, "project").reason == reason
    assert screen(durable, "project") is None


def test_a_guess_is_unsupported():
    assert screen_guess("The queue is probably SQS").reason == "unsupported"
    assert screen_guess("The queue is SQS") is None


def test_there_are_eleven_reasons():
    assert len(Reason) == 11


@pytest.mark.parametrize("kind", ["project", "shared", "agent", "user", "entity", "correction", "record"])
def test_no_kind_of_item_may_hold_a_secret_even_if_confirmed(kind):
    refusal = screen(f"Use {fake_token()} to log in", kind, confirmed=True)
    assert refusal.reason == "secret" and fake_token() not in refusal.text


def test_sensitive_data_is_not_repeated_in_its_skip():
    assert "Ada" not in screen("Ada is pregnant", "entity").text


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Prefers short answers", "user"),
        ("Is currently moving to Lisbon", "entity"),
        ("I prefer fewer exclamation marks", "correction"),
        ("Fixed the login test today", "record"),
        ("Verify the tree", "agent"),
    ],
)
def test_what_is_junk_for_the_project_can_be_right_elsewhere(text, kind):
    assert screen(text, kind) is None


@pytest.mark.parametrize(
    "text",
    ["L’UTILISATEUR PRÉFÈRE le thé", "l'utilisateur prefere le the", "L'utilisateur pre\u0301fe\u0300re le the\u0301"],
)
def test_case_accents_and_quotes_do_not_matter(text):
    assert screen(text, "project").reason == "out_of_scope"


@pytest.mark.parametrize("cue", Cue)
def test_every_phrase_file_compiles_and_matches_no_arbitrary_text(cue):
    assert not has(cue, "xq7 щъ 猫")


@given(st.text())
def test_any_text_gets_a_verdict_on_one_line(text):
    refusal = screen(text, "project")
    assert refusal is None or "\n" not in refusal.text


def test_the_guards_hold_their_figures_on_the_held_out_items():
    junk, durable = score_guards("held-out")
    assert junk.rate >= 0.85 and durable.rate <= 0.03


def test_the_guards_make_few_mistakes_on_the_tuning_items():
    junk, durable = score_guards("tuning")
    assert junk.rate >= 0.97 and durable.rate <= 0.01


def test_what_the_rules_save_from_the_held_out_conversations_is_durable(repo):
    precision, recall = score_extractor(repo, "held-out")
    assert precision.rate >= 0.9 and recall.rate >= 0.5
