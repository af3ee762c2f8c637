"""`memtend mcp`."""

import argparse

from memtend.cli import options
from memtend.errors import MemtendError

EXAMPLE = "memtend mcp --agent claude    # `memtend connect` puts this in the agent's settings"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--agent", default="", metavar="NAME", help="the agent whose lessons are read and written")
    options.add(parser, "--today")


def run(args: argparse.Namespace) -> int:
    try:
        from memtend.mcp_server import build_server
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith("mcp"):
            raise
        remedy = 'Install memtend again with its extra: `uv tool install ".[mcp]"` in its clone.'
        raise MemtendError("the MCP SDK (version 2 or later) is not installed", remedy) from error
    build_server(args.instance, args.agent, args.today).run("stdio")
    return 0
