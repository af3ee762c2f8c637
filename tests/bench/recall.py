"""Recall at 10 on a model-labelled set, against plain FTS5 BM25 with stemming and stop words."""

import os
import re
import sqlite3
import tempfile
from collections import defaultdict
from datetime import date
from pathlib import Path
from statistics import mean
from unittest import mock

from memtend.adapters.index.local_model import is_installed
from memtend.adapters.store.workspace import open_workspace
from memtend.commands.recall import recall
from memtend.text.english import COMMON_WORDS
from memtend.text.names import stem_of, title_of
from tests.support.repo import Repo

TODAY = date(2026, 6, 7)


def read_set():
    """The dated facts of each file, and the facts that answer each question."""
    files, answers = defaultdict(list), defaultdict(set)
    for line in Path(__file__).with_name("recall_set.txt").read_text(encoding="utf-8").splitlines():
        mark, _, text = line.partition(" ")
        if mark == "@":
            facts = files[text]
        elif mark == "?":
            answers[text].add(facts[-1][1])
        elif mark[:1].isdigit():
            facts.append((mark, text))
    return files, answers


def plain_bm25(files):
    """Each row has its entity's name, as memtend takes that from the file."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE facts USING fts5(name, text, tokenize = 'porter unicode61')")
    for path, facts in files.items():
        name = title_of(stem_of(path)) if path.startswith("semantic/") else ""
        database.executemany("INSERT INTO facts VALUES (?, ?)", [(name, text) for _, text in facts])

    def search(question):
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question.lower()) if word not in COMMON_WORDS)
        return [text for (text,) in database.execute("SELECT text FROM facts(?) ORDER BY rank LIMIT 10", (match,))]

    return search


def memtend_search(repo, *, vectors):
    workspace = open_workspace(repo.instance)

    def search(question):
        with mock.patch.dict(os.environ, MEMTEND_VECTORS=str(int(vectors))):
            recalled = recall(workspace, question, today=TODAY)
        assert not recalled.notes, recalled.notes
        return [hit.passage.text for hit in recalled.hits]

    return search


def write_memory(repo, files):
    for path, facts in files.items():
        lines = "".join(f"- {text} (observed, {day}, source: sample)\n" for day, text in facts)
        repo.write(f"memory/{path}", f"# {title_of(stem_of(path))}\n\n## Facts\n{lines}")


def scores(search, answers):
    """The share of each question's answers among the first ten hits, and how often the first hit is one."""
    results = [(search(question), wanted) for question, wanted in answers.items()]
    at_ten = mean(len(wanted & set(found)) / len(wanted) for found, wanted in results)
    return at_ten, mean(bool(wanted & set(found[:1])) for found, wanted in results)


def main():
    files, answers = read_set()
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.create(Path(folder, "repo"))
        write_memory(repo, files)
        searches = {"FTS5 BM25": plain_bm25(files), "memtend": memtend_search(repo, vectors=False)}
        if is_installed():
            searches["memtend, vectors"] = memtend_search(repo, vectors=True)
        print(f"{sum(map(len, files.values()))} facts, {len(answers)} questions, model-labelled")
        print(f"{'':<18}{'recall@10':>10}{'first hit':>11}")
        for name, search in searches.items():
            print("{:<18}{:>10.3f}{:>11.3f}".format(name, *scores(search, answers)))


if __name__ == "__main__":
    main()
