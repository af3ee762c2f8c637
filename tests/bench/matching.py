"""How many held-out updates and restatements a run notices, and what vectors cost: `python -m tests.bench.matching`.

The real pairs need clones: see pairs/sets.py. With `--misses`, each pair that went wrong is printed.
"""

import argparse
import os
import random
import re
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path

from memtend.adapters.index import local_model
from memtend.adapters.index.cosines import cosines_of
from memtend.consolidation.operation import Inputs
from memtend.consolidation.planner import plan
from memtend.matching.judge import Opinion
from memtend.memory.snapshot import Snapshot
from tests.bench.pairs import sets
from tests.bench.pairs.world import world_facts
from tests.bench.scale import measure
from tests.support.repo import TODAY, Repo
from tests.support.samples import capture

PROJECT = "memory/project/project.md"
NUMBERED = re.compile(r"source: line-(\d+)")
FACTS, NEW_FACTS = 2_000, 200


def page(lines):
    """From (text, day). A line's source is its number, by which it is found again."""
    facts = (f"- {text} (observed, {day}, source: line-{number})\n" for number, (text, day) in enumerate(lines))
    return "## Facts\n" + "".join(facts)


def run(lines, captured, *, with_vectors):
    """The numbers of the lines that a run retires, folds something into, and asks about."""
    files = {PROJECT: page(lines)}
    for number, text in enumerate(captured):
        files[f"log/runs/{TODAY}-{number:03}.md"] = capture(TODAY, facts=[{"claim": text}])
    snapshot = Snapshot({path: text.encode() for path, text in files.items()})
    planned = plan(snapshot, date.fromisoformat(TODAY))
    if with_vectors:
        opinions = {pair: Opinion(cosine) for pair, cosine in cosines_of(list(planned.open_pairs)).items()}
        planned = plan(snapshot, planned.today, Inputs(opinions=opinions))
    live = "\n".join(fact.lines[0] for fact in planned.after.document(PROJECT).live_facts)
    folded = "\n".join(line for line in live.split("\n") if "last_touched" in line)
    removed = [line for proposal in planned.proposals for edit in proposal.edits for line in edit.remove]
    return set(range(len(lines))) - numbers_in(live), numbers_in(folded), numbers_in("\n".join(removed))


def numbers_in(text):
    return set(map(int, NUMBERED.findall(text)))


def outcomes(pairs, *, with_vectors, is_resident):
    """Each pair with `applied`, `wrongly applied`, `asked` or `left`."""
    for batch in sets.memories([pair for pair in pairs if pair.is_held_out]):
        old, new = sets.live_lines(batch), [pair.new for pair in batch]
        lines = [(text, "2026-04-01") for text in old]
        if is_resident:
            lines += [(text, "2026-06-01") for text in new]
        retired, folded, asked = run(lines, [] if is_resident else new, with_vectors=with_vectors)
        for position, pair in enumerate(batch):
            number = old.index(pair.old)
            is_folded = number in folded or (is_resident and len(old) + position in retired)
            if number in retired:
                yield pair, "wrongly applied" if pair.relation == "apart" else "applied"
            elif is_folded:
                yield pair, "applied" if pair.relation == "same" else "wrongly applied"
            else:
                yield pair, "asked" if number in asked else "left"


def print_row(name, results, targets, *, shows_misses):
    totals = Counter(pair.relation for pair, _ in results)
    noticed = Counter(pair.relation for pair, outcome in results if outcome != "left")
    cells = []
    for relation, target in zip(("replaces", "same", "apart"), targets, strict=True):
        total = totals[relation]
        cells.append(f"{noticed[relation] / total:4.0%} of {total:<3} ({target}%)" if total else "")
    wrong = sum(outcome == "wrongly applied" for _, outcome in results)
    print(f"{name:28}" + "".join(f"{cell:20}" for cell in cells) + str(wrong))
    for pair, outcome in results if shows_misses else ():
        if outcome == "wrongly applied" or (outcome == "left") != (pair.relation == "apart"):
            print(f"    {pair.relation}, {outcome}: {pair.old} | {pair.new}")


def needless_questions(*, with_vectors):
    """In 100 bullets that all held at once, each written on its own day."""
    asked = count = 0
    for texts, is_held_out in sets.ordinary_files():
        if is_held_out:
            lines = [(text, date.fromordinal(date(2026, 4, 1).toordinal() + day)) for day, text in enumerate(texts)]
            asked += len(run(lines, [], with_vectors=with_vectors)[2])
            count += len(texts)
    return 100 * asked / count, count


def cost_of_vectors():
    """The time of a whole run with vectors and without. The facts are short and much alike, so many pairs are open."""
    texts = list(dict.fromkeys(text for old, new, _, _ in world_facts(FACTS * 2, 2) for text in (old, new)))[:FACTS]
    random.Random(0).shuffle(texts)
    with tempfile.TemporaryDirectory() as scratch:
        repo = Repo.create(Path(scratch, "repo"))
        repo.write(PROJECT, page((text, "2026-05-01") for text in texts[NEW_FACTS:]))
        for number, text in enumerate(texts[:NEW_FACTS]):
            repo.write(f"log/runs/{TODAY}-{number:03}.md", capture(TODAY, facts=[{"claim": text}]))
        repo.commit()
        by_words, _ = measure(repo, "consolidate", "--today", TODAY)
        repo.env |= {"MEMTEND_VECTORS": "1", "XDG_CACHE_HOME": str(local_model.model_folder().parents[1])}
        return measure(repo, "consolidate", "--today", TODAY)[0], by_words


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true")
    shows_misses = parser.parse_args().misses
    has_vectors = local_model.is_installed() and os.environ.get("MEMTEND_VECTORS") != "0"
    real, everyday = sets.real_pairs(), sets.everyday_pairs()
    rows = (
        ("real", real, False, False, (65, 65, 20)),
        ("real, both in memory", real, False, True, (60, 60, 20)),
        ("everyday", everyday, False, False, (35, 50, 10)),
        ("real, vectors", real, True, False, (70, 75, 18)),
        ("everyday, vectors", everyday, True, False, (55, 85, 10)),
        ("world facts, vectors", sets.world_pairs(), True, False, (90, 0, 20)),
    )
    print(f"{'applied or asked (target)':28}{'replaces':20}{'same':20}{'apart':20}wrongly applied")
    for name, pairs, with_vectors, is_resident, targets in rows:
        if not pairs or (with_vectors and not has_vectors):
            print(f"{name:28}not run: needs {'the vectors extra' if pairs else 'clones in $SNAPSHOTS'}")
            continue
        results = list(outcomes(pairs, with_vectors=with_vectors, is_resident=is_resident))
        print_row(name, results, targets, shows_misses=shows_misses)
    for with_vectors in {False, has_vectors} if real else ():
        rate, count = needless_questions(with_vectors=with_vectors)
        print(f"questions in 100 of {count} ordinary bullets{', vectors' * with_vectors}: {rate:.1f}   target 4")
    if has_vectors:
        slow, quick = cost_of_vectors()
        print(f"a run on {FACTS:,} facts with vectors, over one without: {slow / quick:.1f}   target 10")


if __name__ == "__main__":
    main()
