"""Labelled pairs of a live line and a new one: `replaces`, `same` or `apart`. All are model-labelled.

`real.tsv` only points at bullets in public repositories. Their text is read from clones in the folder that
$SNAPSHOTS names, each at OWNER+NAME/repo. A repository that is not there is left out.
"""

import csv
import os
import random
import re
import subprocess
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.bench.pairs.world import world_facts

HERE = Path(__file__).parent
BULLET = re.compile(r"\s*(?:[-*+]|\d+\.)\s+(.*\S)")
COLUMNS = ("replaces", "same", "apart", "apart")
MEMORY_SIZE = 40  # pairs
FILE_SIZE = 60  # bullets
NEIGHBOURS = 3


@dataclass(frozen=True)
class Pair:
    old: str
    new: str
    relation: str
    is_held_out: bool
    group: str = ""  # only pairs of one group share a memory
    neighbours: tuple = ()
    is_remark: bool = False  # apart, and no sibling: another thing said of the same topic


def everyday_pairs():
    """Every fifth row of everyday.txt is left out here: the judge's cut-offs were chosen on those."""
    fitted = [row for number, row in enumerate(rows_of("everyday.txt")) if number % 5]
    pairs = []
    for rows, is_held_out in ((fitted, False), (rows_of("everyday_held_out.txt"), True)):
        for old, *news in rows:
            for column, new in enumerate(news):
                pairs.append(Pair(old, new, COLUMNS[column], is_held_out, is_remark=column == 3))
    return pairs


def rows_of(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


def world_pairs():
    return [
        Pair(old, new, relation, is_held_out, str(group))
        for count, is_held_out in ((460, False), (200, True))
        for old, new, relation, group in world_facts(count, 1, is_held_out=is_held_out)
    ]


def real_pairs():
    pairs = []
    for row in references():
        before, after = (bullets(row["repo"], row[commit], row["path"]) for commit in ("old_commit", "new_commit"))
        line = int(row["old_line"])
        old, new = before[line], after[int(row["new_line"])]
        by_distance = [before[number] for number in sorted(before, key=lambda number: abs(number - line))]
        unchanged = [text for text in by_distance if text in after.values() and text not in (old, new)]
        neighbours = tuple(filter(is_ordinary, unchanged))[:NEIGHBOURS]
        pairs.append(Pair(old, new, row["label"], row["use"] == "test", row["repo"], neighbours))
    return pairs


def ordinary_files():
    """The bullets of one file of each repository, which all held at once; and whether the file is held out."""
    last_rows = {row["repo"]: row for row in references()}
    for repo, row in last_rows.items():
        is_held_out = (
            zlib.crc32(repo.encode()) % 3 == 0
        )  # by its name, so that it is the same whichever clones there are
        texts = dict.fromkeys(bullets(repo, row["new_commit"], row["path"]).values())
        ordinary = list(filter(is_ordinary, texts))
        for start in range(0, min(len(ordinary), 2 * FILE_SIZE), FILE_SIZE):
            yield ordinary[start : start + FILE_SIZE], is_held_out


def memories(pairs):
    """The pairs in batches that can each be one memory: of one group, and with no line twice."""
    batches = []
    for pair in random.Random(0).sample(pairs, len(pairs)):
        batch = next((batch for batch in batches if fits(pair, batch)), None)
        if batch is None:
            batches.append([pair])
        else:
            batch.append(pair)
    return batches


def fits(pair, batch):
    if len(batch) == MEMORY_SIZE or pair.group != batch[0].group:
        return False
    taken = {text.lower() for other in batch for text in (other.old, other.new)}
    return taken.isdisjoint((pair.old.lower(), pair.new.lower()))


def live_lines(batch):
    news = {pair.new for pair in batch}
    texts = dict.fromkeys(text for pair in batch for text in (*pair.neighbours, pair.old))
    return [text for text in texts if text not in news]


def is_ordinary(text):
    return 28 <= len(text) <= 300


def references():
    with (HERE / "real.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [row for row in rows if "SNAPSHOTS" in os.environ and clone_of(row["repo"]).is_dir()]


def clone_of(repo):
    return Path(os.environ["SNAPSHOTS"], repo.replace("/", "+"), "repo")


@cache
def bullets(repo, commit, path):
    """By line number."""
    shown = subprocess.run(["git", "-C", clone_of(repo), "show", f"{commit}:{path}"], capture_output=True, check=True)
    lines = shown.stdout.decode(errors="replace").split("\n")
    return {number: found[1] for number, line in enumerate(lines, 1) if (found := BULLET.match(line))}
