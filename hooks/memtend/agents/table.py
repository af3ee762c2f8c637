"""The one table of agents. The pre-commit hook reads it, so a row is plain data and the rest is in the row's module."""

from typing import NamedTuple


class LoadLimit(NamedTuple):
    size: int
    unit: str
    consequence: str = "from this line on, it is not loaded"
    remedy: str = "Shorten it, or move detail to a file that it points to."
    reads_topics: bool = True  # whether the agent can open a file that its index points to
    tail: int = 0  # how much of the limit goes to the end of a longer file, whose middle is then cut
    agent: str = ""  # the row's title, filled in by `load_limits`


class OwnFile(NamedTuple):
    """What an agent loads at the root, if that is not simply AGENTS.md."""

    names: tuple[str, ...]
    falls_back: bool = False  # to AGENTS.md, when it finds none of them
    imports: bool = False  # `@AGENTS.md` in one of them works
    settings: str = ""  # shows that the agent is in use, and may name AGENTS.md as a file to load


class PathRules(NamedTuple):
    """Files that an agent loads only while it works on certain paths."""

    file: str
    header: str  # has the globs as `{list}` in YAML, or as `{commas}`
    settings: tuple[str, ...]  # where `connect` leaves its mark


class Row(NamedTuple):
    """Patterns are regular expressions for the end of a path."""

    title: str
    module: str = ""  # in this package; its `AGENT` has the stores, settings and transcripts
    instructions: str = ""
    memory: str = ""
    prompt: str = ""
    commands: tuple[str, ...] = ()  # folders of slash commands, whose text arrives as the person's message
    always_loaded: str = ""
    homes: tuple[str, ...] = ()  # folders that may be, or hold, symlinks to its files
    globs: tuple[str, ...] = ()  # for git, where no folder starts with a dot and the name is not in capitals
    limits: tuple[tuple[str, tuple[LoadLimit, ...]], ...] = ()
    chain: tuple[tuple[str, ...], LoadLimit] | None = None  # the first of these in each folder, under one limit
    workspace: tuple[tuple[str, ...], LoadLimit] | None = None  # files of one folder, in order, under one limit
    entry_limits: tuple[str, int, int] | None = None  # files of `key :: text` lines, and the characters kept of each
    own_file: OwnFile | None = None
    path_rules: PathRules | None = None


TEXT = r".*\.(?i:md|mdc|markdown|txt|kmem)"
_WORKSPACE = ("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT", "BOOTSTRAP", "MEMORY")
WORKSPACE_FILES = rf"(?:{'|'.join(_WORKSPACE)})\.md"
_MD = r"(?:\.override|\.local)?\.md"
_TO_TOPICS = "Keep one line a topic here, and move the detail into topic files."
_FULL = "this is the first line past it, and Hermes can add nothing"

ROWS = {
    "any": Row("Any agent", instructions=rf"AGENTS{_MD}|\.\w*rules", memory=r"MEMORY\.md", always_loaded="AGENTS.md"),
    "claude": Row(
        "Claude Code",
        "claude",
        instructions=rf"CLAUDE{_MD}|\.claude/rules[^/]*/{TEXT}",
        memory=rf"\.claude/(?:agent-memory|agent-memory-local|memory|projects/[^/]+/memory)/{TEXT}",
        prompt=r"\.claude/(?:commands|skills)/.*",
        commands=(".claude/commands",),
        always_loaded="CLAUDE.md",
        homes=(".claude",),
        own_file=OwnFile(("CLAUDE.md", ".claude/CLAUDE.md"), falls_back=True, imports=True),
        path_rules=PathRules(
            ".claude/rules/memtend-{}.md", "paths:{list}", (".claude/settings.json", ".claude/settings.local.json")
        ),
        limits=(
            (
                r"MEMORY\.md",
                (LoadLimit(200, "lines", remedy=_TO_TOPICS), LoadLimit(25_000, "bytes", remedy=_TO_TOPICS)),
            ),
            (r"CLAUDE(?:\.local)?\.md", (LoadLimit(4 * 1024 * 1024, "bytes", "the whole file is skipped"),)),
        ),
    ),
    "codex": Row(
        "Codex",
        "codex",
        memory=rf"\.codex/memories/{TEXT}",
        homes=(".codex",),
        own_file=OwnFile(("AGENTS.override.md",), falls_back=True),
        limits=((r"\.codex/.*", ()),),
        chain=(("AGENTS.override.md", "AGENTS.md"), LoadLimit(32 * 1024, "bytes")),
    ),
    "gemini": Row(
        "Gemini CLI",
        "gemini",
        instructions=rf"GEMINI{_MD}",
        memory=rf"\.gemini/tmp/[^/]+/memory/{TEXT}",
        commands=(".gemini/commands",),
        always_loaded="GEMINI.md",
        own_file=OwnFile(("GEMINI.md",), imports=True, settings=".gemini/settings.json"),
        limits=((r"\.gemini/.*", ()),),
    ),
    "cursor": Row(
        "Cursor",
        "cursor",
        rf"\.cursor/rules[^/]*/{TEXT}|[^/]*\.mdc",
        commands=(".cursor/commands",),
        homes=(".cursor",),
        globs=("*.mdc",),
        path_rules=PathRules(
            ".cursor/rules/memtend-{}.mdc", "description:\nglobs: {commas}\nalwaysApply: false", (".cursor/hooks.json",)
        ),
    ),
    "cline": Row(
        "Cline",
        "cline",
        instructions=r"\.clinerules/.*",
        memory=rf"memory-bank/{TEXT}",
        homes=(".clinerules", "memory-bank"),
        globs=("*memory-bank*",),
        limits=((r"memory-bank/.*", ()),),
    ),
    "serena": Row(
        "Serena", "serena", memory=rf"\.serena/memories/{TEXT}", homes=(".serena",), limits=((r"\.serena/.*", ()),)
    ),
    "kilo": Row(
        "Kilo",
        "kilo",
        instructions=rf"\.kilo(?:code)?/rules[^/]*/{TEXT}",
        memory=rf"\.kilo(?:code)?/memory/{TEXT}",
        commands=(".kilo/command", ".kilo/commands", ".kilocode/workflows"),
        homes=(".kilo", ".kilocode"),
        limits=((r"\.kilo/memory/.*index\.kmem", (LoadLimit(8_192, "bytes"),)),),
        entry_limits=(r"\.kilo/memory/.*(?:project|environment|corrections)\.md", 80, 240),
    ),
    "opencode": Row("OpenCode", "opencode", commands=(".opencode/command", ".opencode/commands")),
    "hermes": Row(
        "Hermes",
        "hermes",
        memory=rf"memories/USER\.md|\.hermes/memories/{TEXT}",
        limits=(
            (r"memories/MEMORY\.md", (LoadLimit(2_200, "characters", _FULL, reads_topics=False),)),
            (r"memories/USER\.md", (LoadLimit(1_375, "characters", _FULL, reads_topics=False),)),
        ),
    ),
    "openclaw": Row(
        "OpenClaw",
        "openclaw",
        memory=rf"\.openclaw/workspace/{TEXT}",
        limits=((rf"\.openclaw/(?:.*/)?{WORKSPACE_FILES}", (LoadLimit(20_000, "characters", tail=5_000),)),),
        workspace=(
            tuple(f"{name}.md" for name in _WORKSPACE),
            LoadLimit(60_000, "characters", "this is the first line past it, so the file is not loaded whole"),
        ),
    ),
    "letta": Row("Letta", "letta", memory=rf"\.letta/agents/[^/]+/memory/{TEXT}", limits=((r"\.letta/.*", ()),)),
    "basic-memory": Row("basic-memory", "basic_memory"),
    "copilot": Row(
        "Copilot",
        "copilot",
        instructions=rf"copilot-instructions\.md|\.github/instructions/{TEXT}",
        commands=(".github/prompts",),
        homes=(".github",),
        globs=("*copilot-instructions.md",),
        path_rules=PathRules(
            ".github/instructions/memtend-{}.instructions.md", 'applyTo: "{commas}"', (".github/hooks/memtend.json",)
        ),
    ),
    "aider": Row("Aider", "aider"),
    "specstory": Row("SpecStory", "specstory"),
    "amazonq": Row("Amazon Q", instructions=rf"\.amazonq/rules/{TEXT}"),
    "augment": Row("Augment", instructions=rf"\.augment/rules/{TEXT}"),
    "continue": Row("Continue", instructions=rf"\.continue/rules/{TEXT}"),
    "junie": Row("Junie", instructions=r"\.junie/guidelines\.md"),
    "kiro": Row("Kiro", instructions=rf"\.kiro/steering/{TEXT}"),
    "qwen": Row("Qwen Code", instructions=rf"QWEN{_MD}"),
    "roo": Row("Roo Code", instructions=r"\.roorules-[^/]*|\.roo/rules[^/]*/.*", homes=(".roo",)),
    "trae": Row("Trae", instructions=rf"\.trae/rules/{TEXT}"),
    "windsurf": Row("Windsurf", instructions=rf"\.windsurf/rules[^/]*/{TEXT}", homes=(".windsurf",)),
}
