"""`memtend doctor`."""

import argparse
from dataclasses import asdict

from memtend.cli import options
from memtend.cli.output import say, say_json
from memtend.commands.doctor.examine import examine
from memtend.text.quoting import counted

EXAMPLE = "memtend doctor\nGITHUB_TOKEN=$(gh auth token) memtend doctor"
_STYLES = {"ok": "green", "note": "yellow", "problem": "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add(parser, "--json")


def run(args: argparse.Namespace) -> int:
    found = examine(args.instance)
    if args.json:
        say_json({"checks": [{"area": area, **asdict(each)} for area in found for each in found[area]]})
        return 0
    for area, diagnoses in found.items():
        say(area.capitalize(), "bold")
        for diagnosis in diagnoses:
            say(f"  {diagnosis.status:<8} {diagnosis.message}", _STYLES[diagnosis.status])
            if diagnosis.remedy:
                say(f"  {'':<8} {diagnosis.remedy}")
    problems = sum(diagnosis.status == "problem" for diagnoses in found.values() for diagnosis in diagnoses)
    say(f"\n{counted(problems, 'problem')} to put right." if problems else "\nNo problems.", "bold")
    return 0
