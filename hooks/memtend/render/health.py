"""The health report: for a terminal, as Markdown and as JSON."""

from collections.abc import Iterator
from textwrap import shorten

from memtend.memory import layout
from memtend.review.health import Flag, Health, Promotion, TagHealth, iso_week
from memtend.text.quoting import code, counted, fenced

_BARS = "▁▂▃▄▅▆▇█"
_MOST_PROMOTIONS = 12
_MOST_NAMED = 5
_LONGEST_QUOTE = 100


def health_json(health: Health, prefix: str) -> dict[str, object]:
    return {
        "tags": {
            f"#{tag}": {
                "count": numbers.count,
                "rate": numbers.rate,
                "weeks": {week: count for week, count in zip(health.weeks, numbers.counts, strict=True) if count},
            }
            for tag, numbers in health.tags.items()
        },
        "promotions": [
            {"tag": f"#{p.tag}", "path": _shown(p.path, prefix), "date": str(p.date), "recurrences": p.recurrences}
            for p in health.promotions
        ],
        "flags": [{"kind": flag.kind, "tag": f"#{flag.tag}"} for flag in health.flags],
        "not_given": [
            {"path": prefix + rule.path, "line": rule.line, "text": rule.text} for rule in health.delivery.without_room
        ],
        "given_on_request": list(health.delivery.skills),
        "connected": health.is_connected,
        "backup_overdue": health.backup_overdue,
    }


def health_text(health: Health) -> list[str]:
    lines = [f"Corrections, {health.weeks[0]} to {health.weeks[-1]}"]
    lines += (
        f"  #{tag:<13}{sparkline(numbers.counts)} {numbers.count:>3}  {_rate(numbers)}"
        for tag, numbers in health.tags.items()
    )
    sections = {"Promotions": _survival(health), "To look at": _warnings(health), "Memory": _state(health)}
    for title, sentences in sections.items():
        if listed := [f"  {sentence.replace('`', '')}" for sentence in sentences]:
            lines += ["", title, *listed]
    return lines


def health_markdown(health: Health) -> list[str]:
    """Without a heading of its own."""
    lines = [f"- **Look at this.** {sentence}" for sentence in _warnings(health)]
    lines += [f"- {sentence}" for sentence in _state(health)]
    seen = {tag: numbers for tag, numbers in health.tags.items() if numbers.count}
    if not seen:
        return [*lines, f"- No corrections in {counted(len(health.weeks), 'week')}: insufficient data for a rate."]
    lines += [
        "",
        *_chart(health),
        "",
        f"| Tag | In {counted(len(health.weeks), 'week')} | Trend | Rate |",
        "|---|--:|---|---|",
    ]
    lines += (f"| `#{tag}` | {n.count} | `{sparkline(n.counts)}` | {_rate(n)} |" for tag, n in seen.items())
    survival = [f"- {sentence}" for sentence in _survival(health)]
    return [*lines, "", "Did the promotions work?", "", *survival] if survival else lines


def sparkline(counts: tuple[int, ...]) -> str:
    top = max(*counts, len(_BARS) // 2)
    return "".join(_BARS[round(count / top * (len(_BARS) - 1))] if count else "·" for count in counts)


def _shown(resolution: str, prefix: str) -> str:
    """A record that was closed by hand may hold any words where memtend writes a path."""
    return prefix + resolution if layout.is_memory(resolution) else resolution


def _rate(numbers: TagHealth) -> str:
    return "insufficient data" if numbers.rate is None else f"{numbers.rate:.2g} a week"


def _chart(health: Health) -> list[str]:
    totals = [sum(week) for week in zip(*(numbers.counts for numbers in health.tags.values()), strict=True)]
    chart = (
        '%%{init: {"xyChart": {"height": 320}, "themeVariables": {"xyChart": {"plotColorPalette": "#4183c4"}}}}%%',
        "xychart-beta",
        '  title "Corrections a week"',
        f"  x-axis [{', '.join(week.partition('-')[2] for week in health.weeks[-26:])}]",
        f"  y-axis 0 --> {max(*totals, 5)}",
        f"  bar [{', '.join(map(str, totals[-26:]))}]",
    )
    return fenced("\n".join(chart), "mermaid")


def _survival(health: Health) -> Iterator[str]:
    recent = [p for p in health.promotions if iso_week(p.date) >= health.weeks[0] and p.date < health.today]
    yield from (_promotion(promotion, health) for promotion in recent[-_MOST_PROMOTIONS:])
    if len(recent) > _MOST_PROMOTIONS:
        yield f"{len(recent) - _MOST_PROMOTIONS} earlier ones are in `memtend health --json`."


def _promotion(promotion: Promotion, health: Health) -> str:
    if not (promotion.is_given and health.is_connected):
        since = "not given to any agent"
    elif promotion.recurrences:
        since = f"{counted(promotion.recurrences, 'correction')} of its kind since"
    else:
        since = "held so far"
    return f"`#{promotion.tag}` in {code(promotion.path or 'memory')}, {promotion.date}: {since}."


def _warnings(health: Health) -> Iterator[str]:
    yield from (_flag(flag, health) for flag in health.flags)
    yield from (
        f"{code(path)} is over its budget: {used:,} of {limit:,} characters."
        for path, (used, limit) in health.core.items()
        if used > limit
    )
    yield from _not_given(health)
    if health.backup_overdue:
        yield "The backup is overdue: `memtend consolidate` makes it, and says why if it cannot."


def _not_given(health: Health) -> Iterator[str]:
    if not health.is_connected and (health.delivery.rules or health.delivery.skills):
        yield "No agent here is given any rule unasked. Run `memtend connect` or `memtend publish`."
    if rules := health.delivery.without_room:
        yield (
            f"No agent is given at least {counted(len(rules), 'rule')}: `boot` has no room. "
            "Retire some, or raise `budgets.boot_tokens`. `memtend health --json` lists them."
        )
        for rule in rules[:_MOST_NAMED]:
            yield f"Not given: {code(shorten(rule.text, _LONGEST_QUOTE))} in {code(f'{rule.path}:{rule.line}')}."


def _flag(flag: Flag, health: Health) -> str:
    if flag.kind == "stuck":
        return (
            f"`#{flag.tag}` is stuck: its corrections did not fall after the promotion to "
            f"{code(flag.path or 'memory')}. Either the rule is poor, or the corrections have the wrong tag."
        )
    if flag.kind == "mistagging":
        return f"Possible mistagging: two `#{flag.tag}` promotions are stuck. Check that the tag fits them."
    count = counted(health.tags["other"].count, "correction")
    return f"{count} tagged `#other` teach nothing, unless stated as rules. Retag them in `state/corrections.md`."


def _state(health: Health) -> Iterator[str]:
    used, allowed = health.boot_tokens
    budgets = ", ".join(
        f"{code(path.rpartition('/')[2])} {size / max(limit, 1):.0%}" for path, (size, limit) in health.core.items()
    )
    yield f"Core takes {used:,} of {allowed:,} boot tokens." + (f" Budgets used: {budgets}." if budgets else "")
    if skills := health.delivery.skills:
        named = ", ".join(map(code, skills[:_MOST_NAMED])) + (" and more" if len(skills) > _MOST_NAMED else "")
        yield f"No agent is given the rules of {named} until it asks, with `memtend boot --skill NAME`."
    if health.aged_facts:
        yield f"{counted(health.aged_facts, 'fact has', 'facts have')} aged below confidence 25."
    if health.oldest_waiting:
        days = max((health.today - health.oldest_waiting).days, 0)
        age = f"the oldest for {counted(days, 'day')}" if days else "since today"
        yield f"{counted(health.waiting, 'proposal is', 'proposals are')} in the queue, {age}."
    if health.is_young:
        yield "This instance is under four weeks old, so few promotions are normal."
