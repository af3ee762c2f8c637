"""Prints a check's findings."""

from dataclasses import replace

from memtend.cli.output import say, say_json
from memtend.commands.check.run import Report
from memtend.render import findings as render
from memtend.safety.secrets.scanner import mask_secrets
from memtend.text.lines import one_line


def print_findings(report: Report, style: str) -> None:
    findings = [replace(finding, path=mask_secrets(finding.path)) for finding in report.findings]
    if style == "json":
        say_json(render.as_json(report.files, findings))
        return
    if style == "sarif":
        say_json(render.as_sarif(findings))
        return
    for finding in findings:
        if style == "github":
            # `say` would disarm the workflow command.
            print(render.as_annotation(replace(finding, message=mask_secrets(finding.message))))
        else:
            say(render.headline(finding), "red" if finding.blocks else "yellow")
            say(f"    {one_line(finding.remedy)}", "dim")
