"""The cost of rechecking a long history, over that of `git log --name-status`: `python -m tests.bench.recheck`."""

import argparse
import compileall
import json
import random
import sys
import tempfile
from pathlib import Path

import memtend
from tests.bench.gate_speed import seconds
from tests.support.repo import Repo

GOAL = 3
MODULES = 2000
NAMED = 60  # modules that AGENTS.md names, each by its path and by its function
STALE_EVERY = 5


def module(number, edition, *, has_function=True):
    helpers = "".join(f"def helper_{number}_{line}(value):\n    return value + {line}\n\n" for line in range(30))
    return f"{helpers}EDITION = {edition}\n" + (f"def load_part_{number}(): ...\n" if has_function else "")


def manifest(edition):
    return json.dumps({"scripts": {"test": "vitest"}, "dependencies": {"react": f"^{17 + edition // 4000}.{edition}"}})


def commits(count):
    """Each is the files that it writes, with None for one that it deletes."""
    rng = random.Random(1)
    paths = [f"src/area{number % 20}/part{number % 7}/module{number}.py" for number in range(MODULES)]
    memory = "- We are on React 17; test with `npm run test`\n"
    memory += "".join(f"- `load_part_{number}` is in `{paths[number]}`\n" for number in range(NAMED))
    yield {path: module(number, 0) for number, path in enumerate(paths)}
    yield {"AGENTS.md": memory, "package.json": manifest(0)}
    breaks = {(number + 1) * count // (NAMED + 1): number for number in range(0, NAMED, STALE_EVERY)}
    for edition in range(2, count):
        files = {paths[number]: module(number, edition) for number in rng.sample(range(NAMED, MODULES), 3)}
        if edition % 50 == 0:
            files["package.json"] = manifest(edition)
        if edition % 500 == 0:
            memory += f"- Lesson {edition}: mind `some_library_call_{edition}`\n"
            files["AGENTS.md"] = memory
        if (number := breaks.get(edition)) is not None:
            files |= {paths[number]: None, f"lib/module{number}.py": module(number, 0, has_function=False)}
        yield files


def build(folder, count):
    repo = Repo.create(folder / "repo")
    stream = []
    for number, files in enumerate(commits(count)):
        stream.append(
            f"commit refs/heads/long\ncommitter A <a@example.com> {1700000000 + number} +0000\ndata 4\nEdit\n"
        )
        for path, text in files.items():
            stream.append(f"D {path}\n" if text is None else f"M 100644 inline {path}\ndata {len(text)}\n{text}\n")
    repo.sh("git", "fast-import", "--quiet", stdin="".join(stream))
    repo.git("checkout", "-qf", "long")
    repo.git("repack", "-adfq")  # as a clone would have it
    repo.git("status")  # refreshes the index
    return repo


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    compileall.compile_dir(Path(memtend.__file__).parent, quiet=1)  # as installing does
    with tempfile.TemporaryDirectory() as scratch:
        repo = build(Path(scratch), args.commits)
        found = len(repo.findings("--only", "stale"))
        commands = [("git", "log", "--name-status"), (sys.executable, "-m", "memtend", "check", "--only", "stale")]
        theirs, ours = seconds(repo, commands, args.runs)
    print(f"{args.commits} commits, {found} stale mentions")
    print(f"recheck {ours:.2f}s, git log --name-status {theirs:.2f}s, ratio {ours / theirs:.2f}, goal {GOAL}")


if __name__ == "__main__":
    main()
