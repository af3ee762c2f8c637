"""Corrections, captures and config, as agents and people type them."""

import pytest

from memtend.memory.captures.reader import read_captures
from memtend.memory.config.reader import read_config
from memtend.memory.document import Document
from memtend.memory.edit import apply_edit
from memtend.memory.state.correction_edits import close_correction_edit
from memtend.memory.state.corrections import read_corrections


def document(text, path="log/runs/a.md"):
    return Document(path, text.encode())


def items(body):
    log = read_captures(document(f"Prose first.\n\n## Capture — prep — 2026-06-02T17:00+02:00\n{body}"))
    assert log.faults == ()
    return [item.model_dump(exclude_defaults=True) for capture in log.captures for item in capture.items]


RECORD = """\
- id: corr-20260602-1   # the first
  skill: meeting-prep  # a comment
  delta: Charts: see PR #12,
    status: unknown is shown # kept
  Tags: [#Fact, "voice"]  # two
  entity: "[[mara-voss|Mara]]"
  Status: Open  # still
"""


def test_a_corrections_values_are_free_text_and_only_tokens_lose_their_comment():
    (record,) = read_corrections(document(RECORD)).records
    assert (record.id, record.skill, record.entity, record.tags) == (
        "corr-20260602-1",
        "meeting-prep",
        "mara-voss",
        ("fact", "voice"),
    )
    assert (record.delta, record.status) == ("Charts: see PR #12, status: unknown is shown # kept", "open")


def test_closing_a_record_changes_its_status_and_nothing_else():
    file = document(RECORD, "state/corrections.md")
    (record,) = read_corrections(file).records
    closed = apply_edit(file, close_correction_edit(record, "promoted", record.date, "memory/a.md")).decode()
    assert closed == RECORD.replace("Open", "promoted") + "  resolved: 2026-06-02\n  resolution: memory/a.md\n"


def test_an_example_record_in_a_comment_or_fence_is_not_read():
    assert read_corrections(document(f"<!--\n{RECORD}-->\n```yaml\n{RECORD}```\n")).records == ()


@pytest.mark.parametrize(
    "body",
    [
        "facts: [{claim: Sees PR #12, web: 80, and [[kim]], entity: [[kim]], confidence: 0.8}]",
        "facts:\n- claim: Sees PR #12, web: 80,\n    and [[kim]]\n  Entity: [[kim]]  # her\n  confidence: 80%\nThanks!",
        'facts: [\n  {"claim": "Sees PR #12, web: 80, and [[kim]]",\n   "entity": "[[kim]]", "confidence": 80},\n]',
        "- facts:\n\t- claim: >\n\t\t  Sees PR #12, web: 80, and [[kim]]\n\t  entity: “[[kim]]”\n\t  confidence: 80",
        "```yaml\nfacts: # new\n- {claim: 'Sees PR #12, web: 80, and [[kim]]', entity: [[kim]], confidence: 80}\n```",
    ],
    ids=["flow", "block", "json", "bulleted with tabs", "fenced below its heading"],
)
def test_a_capture_in_any_style_keeps_its_text(body):
    assert items(body) == [{"claim": "Sees PR #12, web: 80, and [[kim]]", "entity": "[[kim]]", "confidence": 80}]


@pytest.mark.parametrize(
    "body",
    [
        "loops: opened: [Book it (soon, please)]   closed: [Ask: when]",
        "loops: {opened: [Book it (soon, please)], closed: ['Ask: when']}",
        "loops:\n  opened:\n    - Book it (soon, please)\n  closed:\n    - Ask: when",
        "loops:        opened: [Book it (soon, please)]\n              closed: [Ask: when]",
    ],
)
def test_loops_in_any_style(body):
    assert items(body) == [{"what": "Book it (soon, please)"}, {"what": "Ask: when", "is_closed": True}]


def test_no_break_spaces_are_spaces():
    assert items("facts:\xa0[{claim:\xa0Runs\xa0nightly}]") == [{"claim": "Runs nightly"}]


def test_facts_under_no_heading_get_a_warning():
    assert [fault.line for fault in read_captures(document("Prose.\nfacts: [Runs nightly]\n")).faults] == [2]


def test_empty_keys_hold_nothing():
    assert items("facts: none\nloops: opened: [] closed: []\ncommitments: —\ncorrections: []  # none\nsummary:") == []


def test_an_unclosed_bracket_costs_its_own_key_only():
    log = read_captures(document("## Capture - a - 2026-06-02\nfacts: [{claim: A}\nsummary: Done\n"))
    assert [fault.line for fault in log.faults] == [2] and len(log.captures[0].items) == 1


def config(*blocks, header="schema: 1"):
    return read_config(
        document(f"---\ntype: config\n{header}\n---\n" + "".join(f"```yaml\n{b}\n```\n" for b in blocks))
    )


def test_another_tools_settings_need_not_parse_even_inside_our_section():
    settings, faults = config("mail: {{[\nautonomy:\n  ask: {{[]}}\n  memory_tier_line: Strict", "review: {tier1: pr}")
    assert (settings.autonomy.memory_tier_line, settings.review.tier1, faults) == ("strict", "pr", ())


def test_a_misspelt_key_is_a_warning_with_the_nearest_name():
    (fault,) = config("write_back:\n  decay_week: 9")[1]
    assert (fault.line, fault.is_warning, fault.remedy) == (7, True, "Did you mean `decay_weeks`?")


@pytest.mark.parametrize(
    ("block", "said"),
    [
        ("write_back: {decay_weeks: soon}", "write_back.decay_weeks"),
        ("write_back: {decay_weeks: -1}", "greater than"),
        ("autonomy: {memory_tier_line: strikt}", "Did you mean `strict`?"),
        ("timezone: Europe/Berln", "Europe/Berlin"),
        ("review: [", "not valid YAML"),
    ],
)
def test_a_wrong_setting_stops_a_command_with_its_line_and_remedy(repo, block, said):
    repo.configure(block)
    refusal = repo.run("consolidate", ok=(2,)).stderr
    assert "instance/config.md:" in refusal and said in refusal


def test_a_newer_schema_is_refused():
    assert config(header="schema: 2")[1][0].remedy == "Upgrade memtend."


@pytest.mark.parametrize(
    "text",
    [
        "## Capture — a — 2026-06-02\nFine.\n```sh\nsummary: not this\n```\n```yaml\nfacts: [Runs nightly]\n```",
        "## Capture — a — 2026-06-02\ntrigger: x\n# the facts\nfacts:\n  - Runs nightly\n# Other\n\nsome prose",
        "## Capture work 2026-06-02\n### Facts\n- Runs nightly\n## Capture notes\nsummary: not this",
    ],
)
def test_prose_comments_and_subheadings_do_not_cut_a_capture_short(text):
    (capture,) = read_captures(document(text)).captures
    assert [item.claim for item in capture.items] == ["Runs nightly"]


def test_prose_under_a_headed_record_and_tags_as_a_list_are_read():
    log = read_corrections(document('## corr-20260602-1\nKim said so.\n- delta: Be brief\n- tags:\n    - "#voice"\n'))
    assert log.faults == () and [(r.delta, r.tags) for r in log.records] == [("Be brief", ("voice",))]


@pytest.mark.parametrize("language", ["json", ""])
def test_typed_json_pasted_into_a_capture_is_read(language):
    answer = '{\n  "operations": [{"op": "upsert_project_fact", "key": "db", "value": "Postgres"}],\n  "skipped": []\n}'
    assert items(f"trigger: x\n```{language}\n{answer}\n```") == [
        {"op": "upsert_project_fact", "key": "db", "value": "Postgres"}
    ]


@pytest.mark.parametrize("heading", ["## Capture — a — 2026-06-02", "# Notes"])
def test_typed_json_that_is_cut_off_or_under_no_capture_is_named(heading):
    log = read_captures(document(f'{heading}\n```json\n{{"operations": [{{"op": "noop"\n```\n'))
    assert [fault.line for fault in log.faults] == [3]


def test_a_subheading_of_the_writers_own_does_not_hide_the_keys_after_it():
    assert items("### Notes\nsummary: not this\n### Facts\n- Runs nightly") == [{"claim": "Runs nightly"}]


@pytest.mark.parametrize("entities", ["[people/kim, people/uma]", "people/kim, people/uma"])
def test_a_fact_about_two_entities_is_read_for_each(entities):
    read = items(f"facts: [{{claim: Is on call, entity: {entities}}}]")
    assert [item["entity"] for item in read] == ["people/kim", "people/uma"]


def test_a_captures_confidence_may_be_a_word():
    assert items("facts: [{claim: Runs nightly, confidence: Low}]")[0]["confidence"] == 25


def test_loops_without_brackets_end_where_the_other_list_starts():
    assert items("loops: opened: none; closed: the audit") == [{"what": "the audit", "is_closed": True}]


def test_a_run_logs_header_can_name_its_agent():
    assert read_captures(document("---\nagent: kit\n---\n## Capture\nfacts: [A]")).captures[0].agent == "kit"


FENCED = "```yaml\n- id: corr-20260602-1\n  delta: One\n```\n\n```yaml\n- id: corr-20260602-2\n  delta: Two\n```\n"


def test_a_file_that_keeps_its_records_in_fences_is_read_and_closed_in_place():
    file = document(FENCED, "state/corrections.md")
    log = read_corrections(file)
    assert ([record.delta for record in log.records], log.faults) == (["One", "Two"], ())
    closed = apply_edit(file, close_correction_edit(log.records[0], "dismissed", log.records[0].date, "why")).decode()
    assert closed == FENCED.replace("One\n", "One\n  status: dismissed\n  resolved: 2026-06-02\n  resolution: why\n")


def test_fenced_records_that_are_announced_as_examples_are_not_read():
    assert read_corrections(document(f"For example:\n\n```yaml\n{RECORD}{RECORD}```\n")).records == ()


def test_a_record_may_open_with_its_id_alone():
    (record,) = read_corrections(document("- **corr-20260602-1**\n  - delta: Be brief\n  - tag: voice\n")).records
    assert (record.id, record.delta, record.tags) == ("corr-20260602-1", "Be brief", ("voice",))


@pytest.mark.parametrize("line", ["| corr-20260602-1 | #voice | Be brief |", "- corr-20260602-1 (#voice): be brief"])
def test_a_correction_in_a_layout_that_is_not_read_gets_a_warning(line):
    assert [(fault.line, fault.is_warning) for fault in read_corrections(document(line)).faults] == [(1, True)]


def test_settings_are_read_under_dotted_names_and_in_the_header():
    settings, faults = config("autonomy.memory_tier_line: strict", header="write_back:\n  decay_weeks: 8")
    assert (settings.autonomy.memory_tier_line, settings.write_back.decay_weeks, faults) == ("strict", 8, ())


@pytest.mark.parametrize("text", ["- `autonomy.memory_tier_line`: all", "```yaml\nmemory_tier_line: all\n```"])
def test_a_setting_where_it_is_not_read_gets_a_warning(text):
    (fault,) = read_config(document(f"---\ntype: config\n---\n{text}\n"))[1]
    assert fault.is_warning and fault.remedy == "Put it under `autonomy:` in a fenced `yaml` block."


def test_a_header_may_hold_hashtags_and_a_date_that_is_not_filled_in():
    header = document("---\ntags: [#lab, #staff]\nlast_touched: YYYY-MM-DD\n---\n").header
    assert (header.fault, header.texts("tags"), header.text("last_touched")) == (None, ["#lab", "#staff"], "")
