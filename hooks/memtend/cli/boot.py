"""`memtend boot`."""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.output import note, say, say_json
from memtend.cli.progress import ProgressLine
from memtend.commands.boot import boot

EXAMPLE = """\
memtend boot
memtend boot --agent hermes --skill meeting-prep --query "prepare the Northwind call\""""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--agent", default="", metavar="NAME", help="add this agent's own lessons")
    parser.add_argument("--skill", default="", metavar="NAME", help="add this skill's rules")
    parser.add_argument("--query", default="", metavar="TASK", help="prefer the facts that bear on this task")
    parser.add_argument("--path", default="", metavar="FILE", help="add what holds for this file or folder")
    parser.add_argument("--tokens", type=options.positive, metavar="N", help="the budget (default: boot_tokens, 1500)")
    options.add(parser, "--today", "--json")


def run(args: argparse.Namespace) -> int:
    booted = boot(
        open_workspace(args.instance),
        agent=args.agent,
        skill=args.skill,
        query=args.query,
        path=args.path,
        tokens=args.tokens,
        today=args.today,
        progress=ProgressLine(),
    )
    for warning in booted.warnings:
        note(f"warning: {warning}", "yellow")
    if args.json:
        say_json({"text": booted.text, "tokens": booted.tokens, "left_out": sum(booted.left_out.values())})
    else:
        say(booted.text)
    return 0
