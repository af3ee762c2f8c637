"""How well capture tells junk from facts, and the memory that a 100 MB transcript takes.

With `--endpoint NAME`, the conversations are also put to that model of this repository's config.
"""

import argparse
import csv
import json
import sys
import tempfile
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from memtend.adapters.store.workspace import open_workspace
from memtend.capture.guards import screen, screen_guess
from memtend.commands.trust import endpoint_named
from tests.support import transcripts
from tests.support.repo import Repo
from tests.support.scripted_model import configure

LABELLED = Path(__file__).parents[1] / "capture" / "labelled"
SPLITS = ("held-out", "tuning")
LARGE_BYTES = 100_000_000
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


@dataclass
class Share:
    hits: int = 0
    total: int = 0
    mistakes: list = field(default_factory=list)

    def count(self, is_hit, text, *, wanted=True):
        self.hits += is_hit
        self.total += 1
        if is_hit != wanted:
            self.mistakes.append(text)

    @property
    def rate(self):
        return self.hits / self.total if self.total else 0.0

    def __str__(self):
        return f"{self.hits}/{self.total} ({self.rate:.0%})"


def score_guards(split):
    """The share of junk, and the share of durable facts, that the guards drop."""
    junk, durable = Share(), Share()
    with (LABELLED / "items.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["split"] == split]
    for row in rows:
        is_dropped = bool(screen(row["text"], "project") or screen_guess(row["text"]))
        is_junk = row["label"] != "durable"
        (junk if is_junk else durable).count(is_dropped, row["text"], wanted=is_junk)
    return junk, durable


def score_extractor(repo, split):
    """The share of what is saved that is durable, and the share of what is durable that is saved."""
    precision, recall = Share(), Share()
    chats = map(json.loads, (LABELLED / "conversations.jsonl").read_text(encoding="utf-8").splitlines())
    for chat in (chat for chat in chats if chat["split"] == split):
        path = transcripts.write_lines(repo.root.parent / "chat.jsonl", chat["messages"])
        result = repo.json("extract", path, "--dry-run")
        for warning in result.get("warnings", ()):
            print(f"warning: {warning}", file=sys.stderr)
        saved = [value.lower() for value in transcripts.values(result)]
        wanted = [phrase.lower() for phrase in chat["durable"]]
        for value in saved:
            precision.count(any(phrase in value for phrase in wanted), value)
        for phrase in wanted:
            recall.count(any(phrase in value for value in saved), phrase)
    return precision, recall


def write_large(path, size):
    """A Claude Code session of prompts, answers and tool results, with one thing to remember at its end."""
    output = "".join(f"src/module_{n}.py: ok\n" for n in range(200))
    with path.open("w", encoding="utf-8") as file:
        step = 0
        while file.tell() < size:
            step += 1
            records = [
                transcripts.person(f"Now tidy module {step}. Keep the names as they are."),
                *transcripts.tool("Bash", {"command": f"make check-{step}"}, output),
                transcripts.assistant(f"I tidied module {step}. The checks pass."),
            ]
            file.writelines(json.dumps(record) + "\n" for record in records)
        file.write(json.dumps(transcripts.person("Remember that releases are cut from stable.")) + "\n")


def measure_large(repo, size=LARGE_BYTES):
    """Peak resident bytes and seconds of a whole `memtend extract` process."""
    path = repo.root.parent / "large.jsonl"
    write_large(path, size)
    started = time.perf_counter()
    peak = repo.sh(sys.executable, "-c", PEAK_MEMORY, sys.executable, "-m", "memtend", "extract", str(path)).stdout
    assert "cut from stable" in repo.under("log/runs")
    return int(peak), time.perf_counter() - started


def _with_endpoint(repo, name):
    """The sample conversations are public, so the scratch repository trusts the endpoint."""
    settings = {key: value for key, value in asdict(endpoint_named(open_workspace(), name)).items() if value}
    configure(repo, bench=settings | {"roles": ["extract"]})
    return repo


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--endpoint", metavar="NAME", help="also score this model")
    parser.add_argument("--misses", action="store_true", help="list the mistakes on the tuning rows")
    args = parser.parse_args(None if __name__ == "__main__" else [])
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.create(Path(folder, "rules"))
        rows = {
            ("guards: junk dropped", "guards: durable dropped"): [score_guards(split) for split in SPLITS],
            ("rules: saved is durable", "rules: durable is saved"): [score_extractor(repo, split) for split in SPLITS],
        }
        if args.endpoint:
            asking = _with_endpoint(Repo.create(Path(folder, "model")), args.endpoint)
            rows["model: saved is durable", "model: durable is saved"] = [score_extractor(asking, s) for s in SPLITS]
        print(f"{'capture, on model-labelled data':<34}{SPLITS[0]:<16}{SPLITS[1]}")
        for names, (held_out, tuning) in rows.items():
            for name, held, tuned in zip(names, held_out, tuning, strict=True):
                print(f"{name:<34}{held!s:<16}{tuned}")
                for mistake in tuned.mistakes if args.misses else ():
                    print(f"    {mistake}")
        if sys.platform != "win32":
            peak, seconds = measure_large(repo)
            print(f"100 MB transcript: {peak / 1e6:.0f} MB at peak, {seconds:.1f} s")


if __name__ == "__main__":
    main()
