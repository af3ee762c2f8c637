"""The secret scan on text that others wrote: two peers' examples, and the agents' files of public repositories.

Both are read from the clones in the folder that $SNAPSHOTS names, each at OWNER+NAME/repo. A finding is printed as
its place alone, since some are real.
"""

import os
import re
import subprocess
from collections import Counter
from pathlib import Path

import yaml

from memtend.agents.agent_files import is_agent_file
from memtend.safety.secrets.scanner import find_secrets

PEERS = {
    "mongodb+kingfisher": ("ee7c0db", "data/rules/"),
    "praetorian-inc+noseyparker": ("2e6e7f36", "crates/noseyparker/data/default/builtin/rules/"),
}
HASH_RULES = r"pwhash|krb5"
FILLER = r"(?i)abcdef|123456|a1b2c3|1a2b3c|abc123|abcd1234|123e4567|x{5}|(\w)\1{11}"


def git(clone, *arguments):
    """Nothing, for a file that the clone lacks."""
    done = subprocess.run(["git", "--git-dir", clone, *arguments], capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def paths_in(clone, revision, *folders):
    return git(clone, "ls-tree", "-rz", "--name-only", revision, *folders).split("\0")[:-1]


def peers_rules(clone, revision, folder):
    for path in paths_in(clone, revision, folder):
        if path.endswith((".yml", ".yaml")):
            yield from yaml.safe_load(git(clone, "show", f"{revision}:{path}"))["rules"]


def is_for_a_secret(rule):
    """Both peers also have rules for names, such as a bucket's or a client's id, and say which those are."""
    return rule.get("visible", True) and "secret" in rule.get("categories", ["secret"])


def is_in_scope(rule, example):
    """memtend passes filler and password hashes on purpose: manuals and seed data are full of both."""
    return not re.search(HASH_RULES, rule["id"]) and not re.search(FILLER, example)


def score_peer(clone, revision, folder):
    found, total = Counter(), Counter()
    for rule in filter(is_for_a_secret, peers_rules(clone, revision, folder)):
        for example in map(str, rule.get("examples") or ()):
            for group in ("all", "in scope") if is_in_scope(rule, example) else ("all",):
                total[group] += 1
                found[group] += bool(find_secrets(example))
    shares = (f"{group} {found[group]}/{total[group]} ({found[group] / total[group]:.0%})" for group in total)
    print(f"{clone.parent.name}: {', '.join(shares)}")


def agents_files(clone):
    paths = dict.fromkeys(paths_in(clone, "HEAD"))
    return {path: git(clone, "show", f"HEAD:{path}") for path in paths if is_agent_file(path, paths)}


def list_findings(clones):
    counts = Counter()
    for clone in clones:
        files = agents_files(clone)
        found = [(path, secret) for path, text in files.items() for secret in find_secrets(text)]
        for path, secret in found:
            print(f"  {clone.parent.name}/{path}:{secret.line} {secret.rule}")
        counts.update(repositories=bool(files), files=len(files), characters=sum(map(len, files.values())))
        counts.update({"findings": len(found), "repositories with one": bool(found)})
    print(", ".join(f"{count:,} {name}" for name, count in counts.items()))


def main():
    if "SNAPSHOTS" not in os.environ:
        print("Set SNAPSHOTS to a folder of clones, each at OWNER+NAME/repo.")
        return
    clones = sorted(Path(os.environ["SNAPSHOTS"]).glob("*/repo"))
    for clone in clones:
        if clone.parent.name in PEERS:
            score_peer(clone, *PEERS[clone.parent.name])
    list_findings(clone for clone in clones if clone.parent.name not in PEERS)


if __name__ == "__main__":
    main()
