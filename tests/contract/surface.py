"""Everything that a program may rely on. To record additions: python -m tests.contract.surface"""

import asyncio
import inspect
import json
import sys
import tempfile
from pathlib import Path

import yaml

import memtend
from memtend.checks.rules import RULES
from memtend.cli.main import COMMANDS, command_parser
from tests.support.repo import PROJECT_ROOT, TODAY, WEEK, Repo
from tests.support.samples import fact

RECORD = Path(__file__).with_name("surface.json")


def flags(name):
    for action in command_parser(name)._actions:
        for flag in action.option_strings or [action.metavar or action.dest]:
            yield from (f"{flag} {choice}" for choice in action.choices) if action.choices else [flag]


def key_paths(value, path=""):
    """Such as `findings[].rule`. Keys that are data, a tag or a week, become `*`."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, f"{path}[]")}
    if not isinstance(value, dict):
        return {path}
    named = {
        "*" if key[0] in "#0123456789" else key: item
        for key, item in sorted(value.items(), key=lambda pair: bool(pair[1]))
    }
    return {
        found
        for key, item in named.items()
        for found in key_paths(item, f"{path}.{key}".lstrip(".")) or {f"{path}.{key}".lstrip(".")}
    }


def json_outputs(repo):
    def run(*args, **options):
        return args[0], repo.json(*args, "--today", TODAY, **options)

    repo.commit({"../memory-bank/notes.md": "- Builds use Bazel\n", "memory/project/odd.md": "---\na: [\n---\n"})
    repo.write("../notes.txt", "Remember that releases are cut from the stable branch.\nThe cache runs on Valkey.\n")
    repo.commit(
        {"../tools/sign.sh": "true\n", "../AGENTS.md": "Build first. Then `tools/sign.sh` signs it. Then tag.\n"}
    )
    repo.git("rm", "-q", "tools/sign.sh")
    yield run("remember", "Invoices are sent as PDF")
    yield run("correct", "Name the ticket", "--tag", "process")
    yield run("forget", "api_python")
    typed = [fact("pdf", "Invoices are rendered with WeasyPrint"), fact("money", "Amounts are stored as integer cents")]
    yield run("apply", "-", stdin=json.dumps({"operations": typed}))
    yield run("extract", "notes.txt")
    repo.commit({"memory/semantic/people/ines-duarte.md": "---\na: [\n---\n"})
    yield "check", repo.json("check", ok=(1,))
    yield run("consolidate")
    yield run("review")
    yield run("approve", repo.proposal("production migration")["id"], "--yes")
    yield run("reject", repo.proposal("invoice accuracy")["id"])
    yield from (run("why", text) for text in ("test_command", "production migration", "invoice accuracy"))
    yield from (
        run("health"),
        run("boot"),
        run("recall", "Mara"),
        run("undo", "--dry-run"),
        run("restore", "legacy_queue"),
    )
    yield run("import")
    yield "doctor", repo.json("doctor")
    yield "connect", repo.json("connect", "claude")
    yield "publish", repo.json("publish")
    yield run("purge", "WeasyPrint", "--yes")


def mcp_tools(repo):
    from mcp import ClientSession, StdioServerParameters, stdio_client

    server = StdioServerParameters(command=sys.executable, args=["-m", "memtend", "mcp"], env=repo.env, cwd=repo.root)

    async def listed():
        async with stdio_client(server, errlog=sys.__stderr__) as streams, ClientSession(*streams) as client:
            await client.initialize()
            return (await client.list_tools()).tools

    return {tool.name: sorted(tool.input_schema.get("properties", ())) for tool in asyncio.run(listed())}


def surface(repo):
    action, hooks = (
        yaml.safe_load((PROJECT_ROOT / name).read_bytes()) for name in ("action.yml", ".pre-commit-hooks.yaml")
    )
    keys = {}
    for command, output in json_outputs(repo):
        keys[command] = sorted({*keys.get(command, ()), *key_paths(output)})
    return {
        "flags": {name: sorted(flags(name)) for name in COMMANDS},
        "json": keys,
        "gate": {"hook ids": [hook["id"] for hook in hooks], "rules": sorted(RULES)},
        "action": {part: sorted(action[part]) for part in ("inputs", "outputs")},
        "mcp": mcp_tools(repo),
        "python": {name: list(inspect.signature(getattr(memtend, name)).parameters) for name in memtend.__all__},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        recorded = surface(Repo.create(Path(scratch, "repo"), copy=WEEK))
    groups = (
        ",\n".join(f"    {json.dumps(name)}: {json.dumps(items)}" for name, items in group.items())
        for group in recorded.values()
    )
    body = ",\n".join(f'  "{title}": {{\n{lines}\n  }}' for title, lines in zip(recorded, groups, strict=True))
    RECORD.write_bytes(f"{{\n{body}\n}}\n".encode())
