"""Notations that mix letters, digits and symbols as a password does, and are something else."""

from memtend.safety.secrets.rule import compiled

_TICKET = (
    r"[A-Z][A-Z0-9]{0,9}(?:-[A-Z]{2,8})?(?:-\d+)+[a-f]?|GHSA(?:-\w{4}){3}"
    r"|[#!]\d+|(?:[A-Z]{2,3}|[a-z]{2,3}|[a-z]{2,8}-)#\d{3,}"
)
_FORMS = {
    "an address": r"[a-z][a-z0-9+.-]*://.*|(?:arn|urn|mailto|vault|ssm|op|env|file|keychain|mem):\S+",
    "a mail address": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}",
    "a rooted path": r"[~.]{0,2}/[a-z.][\w.@/-]*|[A-Za-z]:\\.*|@?(?:\\[\w.-]{2,}){3,}",
    "a file or a host": r"[\w@/*.-]*[\w*]\.[a-z][a-z0-9]{0,7}(?:[:#]L?[\d:-]+|[:/][\w/.-]*)?",
    "a service's port": r"[a-z][a-z-]*:(?:80|443|[3589]\d{3})",
    "a place in a file": r"[\w/.-]+\.(?:html?|md|rst|java|py|rb|[jt]sx?)#[\w.-]+",
    "a relative path": r"(?:[a-z]{2,16}/){1,9}[\w.-]{1,20}/[a-z][a-z_-]{1,30}(?:\.\w{1,4})?",
    "markup": r"/?>.*|.*(?:><|</|\]\(#).*|\d*&(?:[a-z]{2,6}|#x?\w{2,4})",
    "a version or an IP address": r"[<>=~^]*(?:\d:)?[vV]?\d+(?:\.[\dx]+)+(?:[-+:/][\w.+-]+)?",
    "a package's version": r"[\w.-]+@v?\d+(?:\.\w+)+(?:-[a-z]+[.\d]*)?",
    "a date or a time": r"\d{4}[-/]\d\d?(?:[-/]\d\d?)?(?:T[\d:.+Z-]+)?|\d\d?[:/.]\d\d?(?:[:/.]\d+)?(?i:[ap]m|z|utc)?",
    "several times": r"\d\d?:\d\d(?:[/,-]\d\d?:\d\d)+",
    "a quarter or a week": r"(?:\d{4}-)?(?:Q[1-4]|W\d\d|FY\d+)(?:[-/]?\d{2,4})?",
    "an amount": r"[<>~≥≤]?\d{1,7}(?:[.,-]\d+)?[+%]?"
    r"(?:-?[a-zA-Z]{1,2}|-?(?:min|sec|day|hour|bit|byte|char|digit)\w*|-[a-z-]+|/[a-z]+|[+%])",
    "a limit": r"[A-Za-z]{1,20}[≥≤]\S+",
    "a colour": r"#(?:[0-9A-F]{6}|[0-9a-f]{6})(?:[,)].*)?",
    "one or more tickets": rf"(?:[A-Za-z]+\+)*(?:{_TICKET})(?:(?:[/,+&]|\.\.)(?:{_TICKET}|\d{{1,6}}))*"
    r"|(?:PR|MR|GH|PKCS|ERR|issue)[#!-]?\d+",
    "a proposal's id": r"[a-z]{3,12}-[0-9a-f]{8}(?:-\d{1,3})?",
    "a channel or a person": r"[#@][a-z][a-z0-9_-]*|@U[A-Z0-9]{8,10}",
    "an environment variable": r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+(?:=.*)?|[A-Z]{2,12}=(?:[a-z][a-z\d.+-]*|\$.*)",
    "a name in code": r"_?(?:[a-z]{2,12}\d{0,2}_){3,}[a-z]+|[A-Z]{2,8}(?:_[a-z]+\d{0,3})+\(|X(?:-[A-Z][a-z\d]*)+"
    r"|(?:(?:[A-Z][a-z]{2,14}){1,3}_){2,}(?:[A-Z][a-z]{2,14}){1,4}",
    "a pointer": r"[*&]{1,2}[a-z][a-z\d]*(?:\.[A-Za-z_]+\d{0,3})+|[*&](?:[A-Z][a-z]+)+|&[a-z]+[A-Z][A-Za-z]+",
    "a decorator or a member": r"@[A-Za-z][\w.]*\(.*|\$[a-z]+->\w.*",
    "a chain of calls": r"(?:[A-Za-z_]\w*)?(?:\.[a-z_]{2}\w*)+\((?:[)/'].*|[\w.]*!?)",
    "a template": r".*(?:\$\{[A-Za-z_]\w*(?:[}.:]|$)|\{\{|<[a-zA-Z][a-zA-Z_-]{2,}(?:>|$)).*",
    "a call or a subscript": r"[A-Za-z_$][A-Za-z_]+\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]\w*)*[(\[<][^!@#%^&~]*",
    "an attribute": r"[a-z_]{2,}\d{0,3}(?:\.[A-Za-z_]+\d{0,3})+",
    "an attribute in camel case": r"!?[A-Za-z][a-z]+(?:[A-Z][a-z]+)*(?:\.(?:[A-Z][a-z]+)+)+(?:\(.*)?",
    "an attribute that is asserted or optional": r"(?:[a-z]{2,}\??\.)+"
    r"(?:[A-Z_]+|[A-Z\d]+(?:_[A-Z\d]+)+|[a-z]+(?:[A-Z][a-z]+)+)[!?]",
    "a setting or a flag": r"[a-z_]{3,}=[^=].*|[a-z]=[a-z\d,=]+|--?[A-Za-z][a-z-]*(?:=.*)?"
    r"|--[a-z][a-z\d]+(?:-[a-z\d]+)+|-D[A-Z_]+=.*",
    "a setting with capitals": r"(?:[A-Z]{2,12}|(?:[A-Z][a-z]{2,12})+)(?:=|[<>]=?)(?:\d{1,6}%?|[A-Z]+=.*)"
    r"|(?:[A-Z][a-z]{2,12}){2,}=[A-Za-z]+",
    "the rest of a query": r"&[A-Za-z_][\w-]+=.*",
    "a regular expression": r"\^.*[$*+}]|\(?\?.*|\\.*|/\^.*|.*(?:a-z|A-Z|0-9|\\[dws])\].*|[A-Z_]+\.\*[A-Z_]*"
    r"|/[\[(\\].*/[gimsuy]*|.*(?:a-zA-Z|A-Za-z|[zZ]0-9).*",
    "a YAML anchor or alias": r"[*&][a-z]+(?:[_-][a-z]+)+\d?",
    "a shortcut": r"(?i:ctrl|cmd|alt|shift)\+.*",
    "a public id": r"(?:pk|pub|phc|price|prod|cus|acct|sub|dpl|prj|team|req|msg|evt|ssh)[_.-]\S+|0x[0-9a-fA-F]{40}"
    r"|pub[0-9a-f]{32}",
    "a hash": r"(?i:sha\d+|md5)[:=-].*|\$(?:2[aby]|argon2\w+)\$.*|(?:[0-9A-Fa-f]{2}:){5,}[0-9A-Fa-f]{2}",
    "binary data": r".*[\x00-\x1f\ufffd].*",
}
_ANY_FORM = "|".join(_FORMS.values())


def is_a_notation(value: str) -> bool:
    return compiled(_ANY_FORM).fullmatch(value) is not None
