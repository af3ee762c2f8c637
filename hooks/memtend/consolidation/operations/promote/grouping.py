"""Groups open corrections by what they would teach, and finds the groups that are ready."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from memtend.consolidation.targets import skill_key
from memtend.matching.relate import relate
from memtend.matching.word_sets import WordSets
from memtend.memory.config.settings import Thresholds
from memtend.memory.links import bare_name
from memtend.memory.state.corrections import Correction
from memtend.memory.state.tags import Tag
from memtend.text.names import slug, stem_of
from memtend.text.stems import content_words

ENTITY_TAGS: tuple[Tag, ...] = ("fact", "relationship")
SKILL_TAGS: tuple[Tag, ...] = ("process", "omission", "other")


@dataclass(frozen=True, slots=True)
class Group:
    tag: Tag
    source_derived: bool
    members: tuple[Correction, ...]  # all that count towards the threshold
    lessons: tuple[Correction, ...]  # those that are written here: one with two tags is written once

    @property
    def has_rule(self) -> bool:
        return any(member.is_rule for member in self.members)

    @property
    def applies_to(self) -> str:
        return self.members[0].applies_to

    @property
    def is_narrow(self) -> bool:
        """For some paths; or seen in one skill and about one entity only, and never stated as a rule."""
        if self.applies_to:
            return True
        contexts = {(skill_key(member.skill), entity_key(member)) for member in self.members}
        return not self.has_rule and len(contexts) == 1 and any(member.skill for member in self.members)


def group_key(correction: Correction, tag: Tag) -> str:
    if tag in ENTITY_TAGS:
        return entity_key(correction)
    if correction.applies_to:
        return f"{skill_key(correction.skill)} {correction.applies_to}"
    return skill_key(correction.skill) if tag in SKILL_TAGS else ""


def entity_key(correction: Correction) -> str:
    return slug(stem_of(bare_name(correction.entity)))


def ready_groups(
    corrections: Iterable[Correction],
    thresholds: Thresholds,
    is_source_derived: Callable[[Correction], bool],
    was_ripe: Callable[[Correction], bool] = lambda _: False,
) -> list[Group]:
    """`was_ripe` marks a correction that had reached its threshold when it was deferred or its proposal went stale."""
    grouped: dict[tuple[Tag, str, bool], list[Correction]] = {}
    for correction in sorted(corrections, key=lambda correction: correction.date):
        for tag in correction.tags:
            if tag != "other" or (_is_urgent(correction) and set(correction.tags) == {"other"}):
                grouped.setdefault((tag, group_key(correction, tag), is_source_derived(correction)), []).append(
                    correction
                )
    ripe = {
        key: members
        for key, members in grouped.items()
        if len(members) >= getattr(thresholds, key[0]) or any(_is_urgent(each) or was_ripe(each) for each in members)
    }

    def written_under(correction: Correction, derived: bool) -> Tag:
        tags = sorted(correction.tags, key=lambda tag: tag == "other")
        return next(tag for tag in tags if (tag, group_key(correction, tag), derived) in ripe)

    return [
        Group(tag, derived, tuple(members), tuple(m for m in members if written_under(m, derived) == tag))
        for (tag, _, derived), members in ripe.items()
    ]


def _is_urgent(correction: Correction) -> bool:
    """One that names a line says that memory is wrong now, so it waits for no repeat."""
    return correction.is_rule or bool(correction.supersedes)


def restatements(corrections: Iterable[Correction]) -> list[list[Correction]]:
    """Corrections that teach the same, together; each lesson that differs, apart."""
    clusters: list[list[Correction]] = []
    by_words: WordSets[list[Correction]] = WordSets()
    for correction in corrections:
        words = content_words(correction.lesson)
        close = by_words.nested_with(words)
        cluster = next((members for members in close if relate(members[0].lesson, correction.lesson).is_same), None)
        if cluster is None:
            clusters.append([correction])
            by_words.add(words, clusters[-1])
        else:
            cluster.append(correction)
    return clusters
