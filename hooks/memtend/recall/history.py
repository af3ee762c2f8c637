"""A fact's story: where it came from, what it replaced, and who approved it."""

import json
from dataclasses import dataclass, replace

from memtend.matching.lookup import Matches, look_up, matching
from memtend.memory import layout
from memtend.memory.captures.comment_file import link_in
from memtend.memory.document import Document
from memtend.memory.facts.fact import Fact
from memtend.memory.facts.reader import parse_fact
from memtend.memory.folded import unfolded
from memtend.memory.path_scope import globs_of
from memtend.memory.proposals import Proposal
from memtend.memory.snapshot import Snapshot
from memtend.memory.state.corrections import Correction
from memtend.safety.provenance import Provenance
from memtend.text.stems import content_words, stem_start

_MOST_PARTIAL = 5


@dataclass(frozen=True, slots=True)
class Story:
    """Each of its facts has `source_derived` and `applies_to` set, whether or not its line says so."""

    fact: Fact
    replaces: tuple[Fact, ...]
    replaced_by: tuple[Fact, ...]
    corrections: tuple[Correction, ...]
    approval: Proposal | None
    captures: tuple[str, ...]  # paths
    changelogs: tuple[str, ...]
    comments: tuple[str, ...]  # links to where it was said in review
    is_coming: bool = False  # only captured so far; `fact` is what the next run will write
    is_leaving: bool = False  # live in its file, but a capture retires it


def facts_named(snapshot: Snapshot, query: str) -> Matches:
    """Live and past, in all of memory but its sources."""
    paths = (path for path in snapshot.paths if layout.is_memory(path) and layout.scope_of(path) != "sources")
    documents = list(snapshot.documents_at(p for p in paths if layout.is_archived(p) or not layout.is_history(p)))
    matches = look_up(query, documents)
    return matches if matches.exact or matches.partial else Matches([], _with_all_words(query, documents))


def stories(snapshot: Snapshot, future: Snapshot, query: str) -> list[Story]:
    """What is only captured, then the live fact, then the past. `future` is memory with the pending captures in."""
    changed = future.changes_since(snapshot)
    coming = [fact for fact in _newest_first(future, query) if fact.path in changed] if changed else []
    told = [replace(_story(future, fact), is_coming=True) for fact in coming if _is_live_but_not_in(snapshot, fact)]
    for fact in _newest_first(snapshot, query):
        is_leaving = fact.path in changed and _is_live_but_not_in(future, fact)
        told.append(replace(_story(snapshot, fact), is_leaving=is_leaving))
    return told


def proposals_about(snapshot: Snapshot, query: str) -> list[Proposal]:
    """Those that would have added such a fact, and have not; and those for such a line of an agent's own file."""
    found = [each for each in snapshot.queue.having("pending", "rejected", "approved") if _tends(each, query)]
    for proposal in (each for each in snapshot.queue.having("pending", "rejected") if not each.is_tending):
        matches = matching(query, filter(None, (parse_fact(line) for edit in proposal.edits for line in edit.add)))
        if matches.exact or matches.partial:
            found.append(proposal)
    return found


def _tends(proposal: Proposal, query: str) -> bool:
    lines = (line for edit in proposal.edits for line in (*edit.remove, *edit.add))
    return proposal.is_tending and any(query.casefold() in line.casefold() for line in lines)


def _with_all_words(query: str, documents: list[Document]) -> list[Fact]:
    """In any order, and with its file's title: "Mara title" names "Title: CTO" in her file."""
    wanted = content_words(query)
    longest = stem_start(max(wanted, key=len, default=""))
    likely = (document for document in documents if wanted and longest in f"{document.path}{document.text}".casefold())
    return [
        fact
        for document in likely
        for fact in document.facts
        if wanted <= content_words(f"{document.title} {fact.key.replace('_', ' ')} {fact.text}")
    ]


def _newest_first(snapshot: Snapshot, query: str) -> list[Fact]:
    matches = facts_named(snapshot, query)
    facts = sorted(
        matches.exact or matches.partial, key=lambda fact: (fact.is_live, str(fact.date or "")), reverse=True
    )
    return facts if matches.exact else facts[:_MOST_PARTIAL]


def _is_live_but_not_in(other: Snapshot, fact: Fact) -> bool:
    there = (known for document in other.documents_at([fact.path]) for known in document.facts if known.is_live)
    return fact.is_live and all(known.statement != fact.statement for known in there)


def _story(snapshot: Snapshot, fact: Fact) -> Story:
    relatives = [other for other in _neighbours(snapshot, fact) if other != fact]
    cited = {word.strip(",;") for word in fact.source.lower().split()}
    provenance = Provenance(snapshot)
    captures = _mentioning(snapshot, layout.RUNS, fact)
    stating = (each for each in unfolded(snapshot.documents_at(captures)) if _states(each.text, fact))

    def judged(each: Fact) -> Fact:
        globs = "".join(map(globs_of, snapshot.documents_at([each.path])))
        return replace(each, source_derived=provenance.is_source_derived(each), applies_to=globs)

    return Story(
        judged(fact),
        replaces=tuple(judged(other) for other in relatives if _replaced(snapshot, other, fact)),
        replaced_by=tuple(judged(other) for other in relatives if _replaced(snapshot, fact, other)),
        corrections=tuple(record for record in snapshot.corrections.records if record.id in cited),
        approval=snapshot.queue.approved_facts.get(fact.identity()),
        captures=captures,
        comments=tuple(filter(None, map(link_in, stating))),
        changelogs=_mentioning(snapshot, layout.MAINTENANCE, fact),
    )


def _neighbours(snapshot: Snapshot, fact: Fact) -> list[Fact]:
    """A correction can replace a fact in another of the project's files."""
    home = snapshot.layout.home_of(fact.path) if layout.is_archived(fact.path) else fact.path
    paths = [d.path for d in snapshot.documents_in("project")] if layout.scope_of(home) == "project" else [home]
    documents = snapshot.documents_at([*paths, *map(snapshot.layout.archive_of, paths)])
    return [other for document in documents for other in document.facts]


def _replaced(snapshot: Snapshot, old: Fact, new: Fact) -> bool:
    """The old fact's validity ends on the new one's date. Several may end on one day, so more must tie them."""
    if old.valid_until is None or old.valid_until != new.date or (old.date == new.date and old.line > new.line):
        return False
    if old.key or old.path == new.path:
        return old.key == new.key if old.key else old.line + len(old.lines) == new.line
    # In different files, only the changelog's before and after still show the two side by side.
    logs = (log.text for log in snapshot.documents_under(layout.MAINTENANCE))
    return any(old.text in entry and new.text in entry for log in logs for entry in log.split("\n\n"))


def _mentioning(snapshot: Snapshot, folder: str, fact: Fact) -> tuple[str, ...]:
    return tuple(document.path for document in snapshot.documents_under(folder) if _states(document.text, fact))


def _states(text: str, fact: Fact) -> bool:
    """As it stands, or between the quotes of a capture."""
    spellings = {fact.text, json.dumps(fact.text, ensure_ascii=False)[1:-1], fact.text.replace("'", "''")}
    return any(_holds(text, spelling) for spelling in spellings)


def _holds(text: str, words: str) -> bool:
    start = text.find(words)
    while start > 0 and text[start - 1].isalnum():  # `npm test` is not in `pnpm test`
        start = text.find(words, start + 1)
    return start >= 0
