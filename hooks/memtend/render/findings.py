"""Findings as text, JSON, GitHub annotations and SARIF."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from memtend.checks.finding import Finding
from memtend.text.lines import one_line
from memtend.version import __version__

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def headline(finding: Finding) -> str:
    return one_line(f"{finding.path}:{finding.line}: {finding.severity} {finding.rule} {finding.message}")


def as_json(files: int, findings: Sequence[Finding]) -> dict[str, Any]:
    keys = ("rule", "severity", "path", "line", "message", "remedy")
    return {"files": files, "findings": [{key: getattr(finding, key) for key in keys} for finding in findings]}


def as_annotation(finding: Finding) -> str:
    """A workflow command, escaped so that no path or message can end it or start another."""
    properties = f"file={_escaped(finding.path, ':,')},line={finding.line},title={_escaped(finding.rule, ':,')}"
    # The job's log shows no property, and GitHub keeps only ten annotations of each kind.
    message = f"{finding.path}:{finding.line}: {finding.rule} {_explained(finding)}"
    return f"::{finding.severity} {properties}::{_escaped(message)}"


def as_sarif(findings: Sequence[Finding]) -> dict[str, Any]:
    ids = sorted({finding.rule for finding in findings})
    rules = [_sarif_rule(rule) for rule in ids]
    run = {
        "tool": {"driver": {"name": "memtend", "version": __version__, "rules": rules}},
        "results": [_sarif_result(finding, ids.index(finding.rule)) for finding in findings],
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _sarif_rule(rule: str) -> dict[str, Any]:
    from memtend.checks.rules import FAMILIES, RULES

    title, family = RULES[rule], FAMILIES[rule.partition("/")[0]]
    return {
        "id": rule,
        "shortDescription": {"text": title},
        "fullDescription": {"text": f"{title}. {family.harm}"},
        "help": {"text": family.remedy},
    }


def _sarif_result(finding: Finding, rule_index: int) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape")},
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": _explained(finding)},
        "locations": [{"physicalLocation": location}],
    }


def _explained(finding: Finding) -> str:
    return f"{finding.message}. {finding.remedy}"


def _escaped(text: str, also: str = "") -> str:
    return "".join(f"%{ord(char):02X}" if char in f"%{also}" or char < " " else char for char in text)
