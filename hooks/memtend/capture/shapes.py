"""Recognise pasted output, code and one-off names by their shape, in any language."""

import re

_LONGEST_SNIPPET = 160
_MOST_CODE_LINES = 3
_CODE_SIGNS = re.compile(r"[{};]|=>|->|==|!=|:=|\)\s*:|\w\(|\s=\s")
_CODE_LINE = re.compile(
    r"^\s*(?:def|class|import|from|return|function|const|let|var|fn|func|if|for|while)\b"
    r"|[{};:]\s*$|^\s{2,}\S.*[=()]"
)
_OPENS_AS_CODE = re.compile(
    r"^\W*(?:async |export |public |pub )*"
    r"(?:(?:def|function|fn|func) \w+ ?\(|(?:const|let|var) \S+ = |(?:for|if|while) ?\(|class \w+ ?[({:])"
)
_QUERY = re.compile(r"(?:SELECT .+ FROM|INSERT INTO|UPDATE \S+ SET|DELETE FROM|CREATE TABLE) .{30,};")

_OUTPUT = re.compile(
    r"""
      Traceback\ \(most\ recent\ call | \bFile\ "[^"]+",\ line\ \d+ | \bat\ [\w.$<>]+\ ?\(\S+:\d+
    | \b\d+\ (?:passed|failed|passing|failing|skipped)\b(?:,|;|\ in\ \d|\ \(|\W*$)
    | \b\d+\ (?:errors?|warnings?|problems?)(?:,|\ and|\ \()\ ?\d
    | \bnpm\ (?:ERR!|WARN) | \b\d+\ files?\ changed\b | \badded\ \d+\ packages
    | (?:^|\s)[-d][r-][w-][x-][r-][w-][x-][r-][w-][x-]\s | ^On\ branch\ \S+ | working\ tree\ clean
    | ^\W*(?:fatal|error|panic|warning)(?:\[\w+\]|\ TS\d+):\s | ^(?:fatal|error|panic|warning|hint|remote):\s
    | ^\W*\d{4}-\d\d-\d\d[T\ ]\d\d:\d\d:\d\d | ^\[?(?:INFO|WARN|DEBUG|ERROR)\]
    | ^(?:FAIL(?:ED)?|PASS(?:ED)?|ok)\s+\S+[/.]\S+ | ={5,} | ^@@\ -\d | ^diff\ --git
    | ^HTTP/\d\S*\ \d{3} | \bBUILD\ (?:SUCCESS(?:FUL)?|FAILED)\ in\ \d
    | \b(?:[Cc]ompiled|[Bb]uilt|Done|Finished)\b[^.]{0,40}\ in\ \d[\d.]*\ ?m?s\W*$
    | ^(?:modified|deleted|renamed|new\ file):\s+\S+$ | ^Your\ branch\ is | ^Already\ up.to.date | ^\$\ .+\n
    | ^(?:Tests?|Test\ Suites|Test\ Files):?\s+\d | ^Ran\ \d+\ tests?\ in | ^(?:CONFLICT\ \(|Segmentation\ fault)
    | ^\S+:\ .*(?:command\ not\ found|No\ such\ file\ or\ directory|Permission\ denied)\W*$ | ^make(?:\[\d\])?:\ \*
    | ^\[\S+\ [0-9a-f]{7,}\] | ^[✓✔✗✘×]\s | ^(?:[Ff]ound\ )?\d+\ (?:errors?|vulnerabilities)\b(?:\ in\ \d|\W*$)
    | ^(?:INFO|WARN(?:ING)?|DEBUG|ERROR):\s | ^Step\ \d+/\d+ | ^(?:Listening|Server\ listening)\ on\ \S+$
    | ^Everything\ up-to-date | ^(?:\S+\ +){0,2}(?:\S*\d\S*\ +\S+\ +){2,}\S*\d\S*$(?<=\d[a-z%])
    | ^\S+:\d+(?::\d+)?:\ | ^[A-Z]\w+(?:Warning|Fault):\s | ^(?:Uncaught|Unhandled)\ \w+: | ^E\ {2,}\w | ^-{3}\ FAIL
    | ^(?:Error|E[A-Z]{4,}):\s | ^Switched\ to\ (?:a\ new\ )?branch | \b\d+%\ \(\d+/\d+\) | ^\$\ \S+.*\ \d+\W*$
    | ^Successfully\ (?:installed|built|tagged)\b | \bexited\ with\ (?:exit\ )?(?:code|status)\ \d
    """,
    re.VERBOSE,
)
_EXCEPTION = re.compile(r"^[\w.]*(?:Error|Exception): ")
_PLACE_IN_CODE = re.compile(r"\.\w+:\d+:\d+|^\[[\d/:. -]{8,}")
_EXPLAINED = re.compile(r"\b(?:means|when|unless|because|if|always|run|use|fix(?:ed)? (?:it )?(?:by|with))\b")

_ONE_OFF = re.compile(
    r"""
      \w\.[a-z]{1,4}:\d+(?![\d/])(?<!:\d{4})(?<!:\d{5})(?<!:443)(?<!:80)(?<!:22)
    | (?:/tmp/[^\s/]*|(?:/var/folders|~/Downloads|~/Desktop)/\S*)
      \.(?:txt|log|json|csv|py|js|sh|png|html|md|patch|diff|out|sql|xlsx?|pdf|zip)\b
    | \b(?:tmp|temp|scratch|untitled|repro|debug)[\w-]*\d\w*\.\w{1,4}\b
    | \b(?:tmp|temp|scratch)[_-][\w-]+\.\w{1,4}\b
    | \w[_-](?:final|old|copy|new)[_-]?v?\d+\.\w{1,4}\b | \w\.\w{1,4}\.(?:bak|orig|rej)\b
    | \b(?:test|foo|bar|out|output|new|copy|dump|try|file|notes?)[_-]?\d+\.\w{1,4}\b
    | \b(?:container|process|pod|request|run|job|build|trace)\ (?:id\ )?(?:(?=[a-f]*\d)[0-9a-f]{8,}|\#?\d{4,})\b
    | \w\ \(\d\)\.\w{1,4}\b | \bscreenshot[ _-]\d | \bpid\ \d{3,}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ENVIRONMENT_VALUES = re.compile(r"(?:(?:export )?[A-Z][A-Z0-9]*_[A-Z0-9_]+=\S+\s*)+")


def is_command_output(text: str) -> bool:
    return bool(_OUTPUT.search(text)) and not _EXPLAINED.search(text)


def is_printed(line: str) -> bool:
    """A line of a log or of a linter, even if it gives advice."""
    return bool(_OUTPUT.search(line) or _EXCEPTION.search(line) or _PLACE_IN_CODE.search(line))


def is_exception(text: str) -> bool:
    """An error message that comes with its explanation is a known pitfall, not output."""
    return bool(_EXCEPTION.search(text)) and not _EXPLAINED.search(text)


def is_long_code(text: str) -> bool:
    code_lines = [line for line in text.splitlines() if _CODE_LINE.search(line)]
    if len(code_lines) > _MOST_CODE_LINES:
        return True
    if _QUERY.fullmatch(text):
        return True
    signs = len(_CODE_SIGNS.findall(text))
    if _OPENS_AS_CODE.search(text):
        return signs >= 3
    return len(text) > _LONGEST_SNIPPET and signs * 20 > len(text)


def names_a_one_off(text: str) -> bool:
    return _ONE_OFF.search(text) is not None


def is_environment_dump(text: str) -> bool:
    """Nothing but `NAME=value` pairs. A command that sets a variable is not one."""
    return _ENVIRONMENT_VALUES.fullmatch(text) is not None
