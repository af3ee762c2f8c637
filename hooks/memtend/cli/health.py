"""`memtend health`."""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.output import say, say_json
from memtend.commands.health import health
from memtend.render.health import health_json, health_text

EXAMPLE = "memtend health"


def configure(parser: argparse.ArgumentParser) -> None:
    options.add(parser, "--today", "--json")


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    report = health(workspace, args.today)
    if args.json:
        say_json(health_json(report, workspace.prefix))
    else:
        for line in health_text(report):
            say(line, "" if line.startswith(" ") else "bold")
    return 0
