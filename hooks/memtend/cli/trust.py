"""memtend trust"""

import argparse

from memtend.adapters.models.trust import TRUST_VARIABLE, grant_for, is_loopback, record_trust
from memtend.adapters.store.workspace import open_workspace
from memtend.agents.table import ROWS
from memtend.cli import options
from memtend.cli.output import confirm, say
from memtend.commands.trust import endpoint_named
from memtend.memory.config.settings import Endpoint

EXAMPLE = """memtend trust tunnel
memtend trust tunnel --remove"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("endpoint", metavar="ENDPOINT", help="its name under llm.endpoints in config.md")
    parser.add_argument("--remove", action="store_true", help="take the approval back")
    options.add(parser, "--yes", "--dry-run")


def run(args: argparse.Namespace) -> int:
    endpoint = endpoint_named(open_workspace(args.instance), args.endpoint)
    if not args.remove:
        _describe(endpoint)
    if args.dry_run or not (args.remove or confirm("Trust it?", yes=args.yes)):
        say("Nothing was changed.")
        return 0
    record_trust(endpoint, trusted=not args.remove)
    if args.remove:
        say(f"No longer trusted: {endpoint.address}")
    else:
        until = "" if endpoint.agent else ", until its address or key changes"
        say(f"Trusted {endpoint.address}{until}.", "green")
        say(f"In CI, set {TRUST_VARIABLE}='{grant_for(endpoint)}' instead.", "dim")
    return 0


def _describe(endpoint: Endpoint) -> None:
    if endpoint.agent:
        say(f"{ROWS[endpoint.agent].title}, and so its provider, may be sent your memory, user memory and transcripts,")
        say("those of other agents too. That holds for every repository here whose config.md names it.")
        say(f"It runs on your login, and spends up to {endpoint.daily_limit:,} tokens a day of your plan or credit.")
        return
    key = f", and the key in {endpoint.api_key_env}" if endpoint.api_key_env else ""
    say(f"{endpoint.url} ({endpoint.model}) may be sent your transcripts, memory and user memory{key}.")
    if is_loopback(endpoint):
        say("A local port can be a tunnel: what counts is the machine at its far end.")
    elif not endpoint.url.lower().startswith("https:"):
        say("The address is not https, so all of it travels unencrypted.", "yellow")
