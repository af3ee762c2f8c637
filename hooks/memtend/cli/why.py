"""`memtend why`."""

import argparse

from memtend.adapters.store.workspace import open_workspace
from memtend.cli import options
from memtend.cli.output import say, say_json
from memtend.commands.why import why
from memtend.render.why import proposal_line, story_lines, why_json

EXAMPLE = 'memtend why test_command\nmemtend why "VP Engineering"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="KEY_OR_TEXT", help="a fact's key, its text, or words from it")
    options.add(parser, "--today", "--json")


def run(args: argparse.Namespace) -> int:
    workspace = open_workspace(args.instance)
    found = why(workspace, args.query, args.today)
    if args.json:
        say_json(why_json(found.stories, found.proposals, workspace.prefix))
        return 0
    for story in found.stories:
        say(story.fact.statement, "bold")
        say("\n".join(story_lines(story, workspace.prefix)))
    for proposal in found.proposals:
        say(proposal_line(proposal), "yellow")
    return 0
