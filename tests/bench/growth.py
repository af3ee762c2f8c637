"""Four times the pending items for one file, against the CPU that `boot` and `consolidate` take for them."""

import random
import resource
import shutil
import sys
import tempfile
from pathlib import Path

from tests.support.repo import TODAY, Repo
from tests.support.samples import capture, fact

FEW, MANY, ROUNDS, TARGET = 750, 3_000, 2, 4.5
SYLLABLES = [first + vowel for first in "bdfgklmnprtvz" for vowel in "aeiou"]


def name(number):
    """A made-up word, so that items differ as real ones do and not in a number alone."""
    return "".join(random.Random(number).choices(SYLLABLES, k=4))


ITEMS = {
    "facts": lambda n: {"facts": [{"claim": f"The {name(n)} service writes its {name(-n - MANY)} logs to the queue"}]},
    "keyed facts": lambda n: {"operations": [fact(f"service_{n}", f"Service {name(n)} listens on port {8000 + n}")]},
    "one entity": lambda n: {"facts": [{"claim": f"Owns the {name(n)} runbook {n}", "entity": "people/kim"}]},
    "labels": lambda n: {"facts": [{"claim": f"{name(n)}: kept in {name(n + MANY)}", "entity": "people/kim"}]},
    "corrections": lambda n: {
        "corrections": [{"delta": f"Check {name(n)} before {name(n + MANY)}", "tags": "process", "strength": "rule"}]
    },
    "loops": lambda n: {"loops": {"opened": [f"Ask {name(n)} about the {name(n + MANY)} invoice"]}},
}


def build(root, item, count):
    repo = Repo.create(root)
    for number in range(count):
        day = f"2026-06-0{number * 6 // count + 1}"
        repo.write(f"log/runs/{day}-{number}.md", capture(day, **item(number)))
    repo.commit()
    return repo


def cpu_seconds(repo, command):
    """The best of a few rounds, each with no index."""
    start, times = repo.git("rev-parse", "HEAD"), []
    for _ in range(ROUNDS):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        repo.sh(sys.executable, "-m", "memtend", command, "--today", TODAY)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
        repo.git("reset", "-q", "--hard", start)
        shutil.rmtree(repo.root / ".git/memtend")
    return min(times)


def main():
    print(f"CPU for {MANY:,} pending items for one file over {FEW:,}; target {TARGET}")
    for kind in sys.argv[1:] or ITEMS:
        with tempfile.TemporaryDirectory() as scratch:
            repos = [build(Path(scratch, str(count)), ITEMS[kind], count) for count in (FEW, MANY)]
            for command in ("boot", "consolidate"):
                few, many = (cpu_seconds(repo, command) for repo in repos)
                print(f"  {kind:12} {command:12} {many / few:4.1f}   ({few:.1f} s, {many:.1f} s)", flush=True)


if __name__ == "__main__":
    main()
