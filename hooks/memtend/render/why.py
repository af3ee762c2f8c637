"""A fact's story as text and as JSON."""

from collections.abc import Iterable, Iterator

from memtend.memory import layout
from memtend.memory.facts.fact import Fact
from memtend.memory.proposals import Proposal
from memtend.recall.history import Story
from memtend.render.run import plain


def why_json(stories: Iterable[Story], proposals: Iterable[Proposal], prefix: str) -> dict[str, object]:
    return {
        "facts": [
            {
                **_fact_json(story.fact, prefix),
                "state": _state(story).partition(" ")[0],
                "replaces": [_fact_json(fact, prefix) for fact in story.replaces],
                "replaced_by": [_fact_json(fact, prefix) for fact in story.replaced_by],
                "corrections": [record.id for record in story.corrections],
                "approval": _proposal_json(story.approval) if story.approval else None,
                "comments": list(story.comments),
                "logs": [prefix + path for path in (*story.captures, *story.changelogs)],
            }
            for story in stories
        ],
        "proposals": [_proposal_json(proposal) for proposal in proposals],
    }


def story_lines(story: Story, prefix: str) -> Iterator[str]:
    """Labelled lines, for under the fact's own."""
    fact = story.fact
    origin = ", ".join(str(part) for part in (fact.origin or "written by hand", fact.date, fact.source) if part)
    place = ("Goes to", prefix + fact.path) if story.is_coming else ("In", f"{prefix}{fact.path}:{fact.line}")
    rows = [("State", _state(story)), place]
    rows += [("Only for", fact.applies_to)] if fact.applies_to else []
    rows.append(("From", f"{origin} (source-derived)" if fact.source_derived else origin))
    rows += [("Said by", fact.said_by)] if fact.said_by else []
    rows += [("Restated", str(fact.last_touched))] if fact.last_touched else []
    rows += (("Correction", f"{r.id}: {' → '.join(filter(None, (r.what_i_did, r.lesson)))}") for r in story.corrections)
    rows += [("Approved", _decision(story.approval))] if story.approval else []
    rows += (("Replaces", f"{old.text} ({old.date or 'undated'} to {old.valid_until})") for old in story.replaces)
    rows += (("Replaced by", new.text) for new in story.replaced_by)
    rows += (("Said in", link) for link in story.comments)
    rows += (("Capture", prefix + path) for path in story.captures)
    rows += (("Changelog", prefix + path) for path in story.changelogs)
    return (f"  {label:<12}{text}" for label, text in rows)


def proposal_line(proposal: Proposal) -> str:
    if proposal.is_waiting:
        return f"{plain(proposal.title)}: waits for approval as {proposal.id}"
    return f"{plain(proposal.title)}: {proposal.status} {_decision(proposal)}"


def _state(story: Story) -> str:
    """Its first word is the state in JSON."""
    fact = story.fact
    if story.is_coming:
        return "captured and in use; the next `memtend consolidate` writes it"
    if story.is_leaving:
        return "live in its file, but no longer in use; the next `memtend consolidate` retires it"
    if layout.is_archived(fact.path):
        return f"archived on {fact.archived}: {fact.archive_reason}" if fact.archived else "archived with its file"
    if not fact.is_live:
        return f"superseded on {fact.valid_until}" if fact.valid_until else "superseded (struck out)"
    if layout.is_candidates(fact.path):
        return "proposed for user memory"
    return f"live but flagged as weak on {fact.flagged}" if fact.flagged else "live"


def _decision(proposal: Proposal) -> str:
    by = f"by {proposal.decided_by} " if proposal.decided_by else ""
    return f"{by}on {proposal.decided or proposal.date}, in {proposal.id}" + (
        f": {proposal.why}" if proposal.why else ""
    )


def _fact_json(fact: Fact, prefix: str) -> dict[str, object]:
    return {
        "text": fact.text,
        "key": fact.key or None,
        "path": prefix + fact.path,
        "line": fact.line,
        "origin": fact.origin,
        "date": fact.date and str(fact.date),
        "source": fact.source or None,
        "said_by": fact.said_by or None,
        "source_derived": fact.source_derived,
        "valid_until": fact.valid_until and str(fact.valid_until),
    }


def _proposal_json(proposal: Proposal) -> dict[str, object]:
    decided = proposal.decided and str(proposal.decided)
    return {"id": proposal.id, "status": proposal.status, "decided": decided, "decided_by": proposal.decided_by or None}
