"""Credentials known by the syntax around them: key blocks, URLs, headers and commands."""

import base64
import re
from collections.abc import Callable

from memtend.safety.secrets.context import is_open
from memtend.safety.secrets.placeholders import is_placeholder_token
from memtend.safety.secrets.rule import Rule, compiled, line_before
from memtend.safety.secrets.values import ValueShape, is_wordy, shape_of
from memtend.safety.secrets.vocabulary import OPEN_QUALIFIERS

_UNMISTAKABLE = (ValueShape.CHOSEN, ValueShape.RANDOM)
_LIKELY = (*_UNMISTAKABLE, ValueShape.COMPOUND, ValueShape.DIGEST)
_POSSIBLE = (*_LIKELY, ValueShape.MIXED, ValueShape.SLUG, ValueShape.PHRASE)

_KEY_BLOCK = r"""(?x)
    -{4,5}[ ]?BEGIN[A-Z0-9 ]{0,30}[ ]PRIVATE[ ]KEY(?:[ ]BLOCK)?[ ]?-{4,5}
    (?:\s{1,20}[A-Z][\w-]{2,20}:[ ][^\n]{1,100}){0,4}
    (?P<body>(?:(?:[\s>"',]|(?<=["'][ ])\+|\\{1,2}[nr]){0,40}+[A-Za-z0-9+/=]{20,8000}+){1,400}+)
    (?:[\w\s+/=>"',\\.]{0,100}?-{4,5}[ ]?END[A-Z0-9 ]{0,50}-{4,5})?
"""
_LOCAL_HOST = r"(?:localhost|127\.0\.0\.1|[\w-]+|(?:[\w-]+\.)*example(?:\.\w+)?)"
_SHORT_AND_GENERATED = r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d\D)[A-Za-z0-9]{6,7}"
_PERCENT_ESCAPE = r"(?<=.)%[2-7][0-9A-F]"
_ARGUMENT = r"""["']?(?P<secret>[^\s"'`]{4,200})"""
_GENERATED_ARGUMENT = r"""["']?(?P<secret>[A-Za-z0-9-]{24,200})(?![\w/:.])"""
_TERRAFORM_DEFAULT = r"""(?x)
    variable[ ]"[\w-]{0,60}(?:token|password|secret|(?:api|access|secret)_key)"[ ]\{[^{}]{0,300}?
    \bdefault[ ]{0,20}=[ ]"(?P<secret>[^\s"]{6,200})"
"""
_RUN_TOGETHER_KEY = r"""(?i)(?P<whose>[a-z]{2,24})key=["']?(?P<secret>[a-z0-9]{24,200})(?![\w/+=-])"""  # MAPSKEY=…
# A generator's symbols include quotes, which end a value everywhere else.
_WITH_A_QUOTE_INSIDE = r"""(?ix)
    (?:password|secret)["']?[ ]?[:=][ ]?(?P<quote>["'])(?=[^\s"'`]{0,200}+(?!(?P=quote))["'`])
    (?P<secret>(?:(?!(?P=quote))\S){16,200})(?P=quote)[,;]?(?!\S)
"""
_REST_OF_A_COMMAND = r"""["']?(?: \S{1,20})? (?:-\w|ssh |scp |rsync )"""
_SAME_COMMAND = r"\b(?:[^\n|;`]|(?<=\\)\n|(?<=\\\r)\n){0,200}?\s"
_PREFIXED_TOKEN = r"""(?x)
    (?<![/#])(?P<prefix>(?:[a-z][a-z0-9]{1,11}|[A-Z]{2,12}\d?)(?:[_.-](?:[a-z0-9]{1,10}|[A-Z0-9]{1,10})){0,2}[_.-])
    (?P<secret>[A-Za-z0-9][\w-]{23,300})(?![\w/+-]|\.\w)
"""
_CALLED_AN_ID = r"(?i)(?<![a-z])(?:id|cursor|hash|etag|verification)\W+(?:is\W+)?$"
_THEN_CALLED_AN_ID = r"(?i)\W{0,2} is (?:\w+ ){1,3}id\b"
_TOKEN_MARKS = r"(?i)(?<![a-z])(?:live|pat|api|apikey|sk|key|tok|token|secret)[_.-]|_prod_"
# Before hexadecimal, which is more often a commit or an id, a mark must follow the issuer's name.
_MARKS_OF_A_DIGEST = r"_(?:live|prod|pat|api|sk|key|tok|token|secret)_|-(?:live|api|apikey|pat|token|secret)-|^key_"
# Prefixes of the public ids that APIs give to objects, and of tokens that only a checksum can tell.
_ID_PREFIXES = (
    r"(?i)(?<![a-z])(?:pk|pub|public|publishable|phc|id|req|msg|resp|call|toolu|run|file|fc|rs|cntr|chatcmpl|cmpl"
    r"|asst|batch|build|cache|conv|cursor|doc|event|job|order|snapshot|task|thread|trace|txn|upload|vs"
    r"|sqb|tls|wf|artifact|blob|checksum|chunk|digest|hash|image|layer|model|release|tx"
    r"|user|org|team|sess|evt|cs|gh[pousr]|npm|sha\d*|md5)[_.-]"
)


def _has_key_material(match: re.Match[str]) -> bool:
    first_line = re.findall(r"[A-Za-z0-9+/]{20,}|$", match["body"])[0]
    return len(match["body"]) >= 40 and len(set(first_line)) > 10


def _is_url_password(match: re.Match[str]) -> bool:
    shape = shape_of(re.sub(_PERCENT_ESCAPE, "%", match["secret"]))
    if match["secret"] == match["user"]:
        return False
    if re.fullmatch(_LOCAL_HOST, match["host"]):
        return shape in _LIKELY
    return shape is not ValueShape.HARMLESS or re.fullmatch(_SHORT_AND_GENERATED, match["secret"]) is not None


def _is_basic_credential(match: re.Match[str]) -> bool:
    try:
        user, _, password = base64.b64decode(match["secret"].rstrip("=") + "==").decode().partition(":")
    except ValueError:
        return False
    return user != "Aladdin" and (shape_of(password) is not ValueShape.HARMLESS or shape_of(user) is ValueShape.RANDOM)


def _is_possible(match: re.Match[str]) -> bool:
    return shape_of(match["secret"]) in _POSSIBLE


def _is_possible_or_a_word(match: re.Match[str]) -> bool:
    """A bare word counts only in a whole command, and not in "sshpass -p shows it in the process list"."""
    is_word = shape_of(match["secret"]) is ValueShape.WORD
    return _is_possible(match) or (
        is_word and compiled(_REST_OF_A_COMMAND).match(match.string, match.end()) is not None
    )


def _is_session_cookie(match: re.Match[str]) -> bool:
    return "cookie" in line_before(match.string, match.start(), 120).lower() and shape_of(match["secret"]) in _LIKELY


def _is_generated_value(match: re.Match[str]) -> bool:
    return shape_of(match["secret"]) in (ValueShape.RANDOM, ValueShape.DIGEST)


def _is_random(match: re.Match[str]) -> bool:
    return shape_of(match["secret"]) is ValueShape.RANDOM


def _is_run_together_key(match: re.Match[str]) -> bool:
    return _is_random(match) and not match["whose"].lower().endswith(tuple(OPEN_QUALIFIERS))


def _is_account_password(match: re.Match[str]) -> bool:
    return _is_possible(match) if " / " in match[0] else _is_unmistakable(match)


def _follows_a_mail_address(match: re.Match[str]) -> bool:
    user = line_before(match.string, match.start(), 80).rpartition(" ")[2]
    return "@" in user[1:] and shape_of(match["secret"]) in (*_UNMISTAKABLE, ValueShape.COMPOUND)


def _is_unmistakable(match: re.Match[str]) -> bool:
    return shape_of(match["secret"]) in _UNMISTAKABLE


def _is_generated(match: re.Match[str]) -> bool:
    secret = match["secret"]
    return not is_placeholder_token(secret) and not is_wordy(secret) and secret not in (secret.lower(), secret.upper())


def _is_unknown_token(match: re.Match[str]) -> bool:
    prefix, body = match["prefix"], match["secret"]
    shape = shape_of(body)
    if (
        shape not in (ValueShape.RANDOM, ValueShape.DIGEST)
        or re.search(_ID_PREFIXES, prefix)
        or _is_called_an_id(match)
    ):
        return False
    if shape is ValueShape.DIGEST:  # shorter ones are ids, and after a word 40 digits are a commit
        is_bare = prefix.endswith("_") and len(body) >= (48 if is_wordy(prefix) else 40)
        return is_bare or re.search(_MARKS_OF_A_DIGEST, prefix) is not None
    if not _is_generated(match):
        return max(map(len, re.split("[_-]", body))) >= (24 if re.search(_TOKEN_MARKS, prefix) else 40)
    if re.search(_TOKEN_MARKS, prefix):
        return True
    # Any URL-safe id may begin with two letters and a hyphen by chance.
    return len(body) >= 32 and (len(prefix) > 3 or body.isalnum())


def _is_called_an_id(match: re.Match[str]) -> bool:
    before = line_before(match.string, match.start(), 40)
    if re.search(_CALLED_AN_ID, before) or is_open(before):
        return True
    return compiled(_THEN_CALLED_AN_ID).match(match.string, match.end()) is not None


def _command(
    programs: str, option: str, argument: str = _ARGUMENT, accept: Callable[[re.Match[str]], bool] = _is_possible
) -> Rule:
    keywords = tuple(programs.split(","))
    pattern = f"(?:{'|'.join(keywords)})[a-z]{{0,7}}{_SAME_COMMAND}{option}{argument}"
    return Rule("secret/command-password", "password in a command", keywords, pattern, accept)


SYNTAX_RULES = (
    Rule("secret/private-key", "private key", ("-----BEGIN", "---- BEGIN"), _KEY_BLOCK, _has_key_material),
    Rule(
        "secret/private-key",
        "private key",
        ("Private-Lines:",),
        r"Private-Lines: \d{1,3}(?P<body>(?:\s{1,4}[A-Za-z0-9+/=]{20,80}){1,100})",
        _has_key_material,
    ),
    Rule(
        "secret/private-key",
        "private key",
        ("LS0tLS1CRUdJTi",),
        r"LS0tLS1CRUdJTi\w{0,16}?(?:UklWQVRF|SSVZBVEU|UFJJVkFURS)[\w+/=]{80,8000}",
    ),
    Rule(
        "secret/aws-key",
        "AWS access key",
        ("AKIA", "ASIA"),
        r"A[KS]IA[A-Z0-9]{16}[\s\S]{1,120}?(?<![A-Za-z0-9/+])(?P<secret>[A-Za-z0-9/+]{40})(?![A-Za-z0-9/+])",
        _is_generated,
    ),
    Rule(
        "secret/url-password",
        "password in a URL",
        ("://",),
        r"://(?P<user>[^\s:/`]{0,100}):(?P<secret>[^\s/`]{3,200})@(?P<host>[\w.-]{1,100})",
        _is_url_password,
    ),
    Rule("secret/url-password", "password in a URL", ("://",), r"://(?P<secret>[\w-]{20,200}):?@", _is_unmistakable),
    Rule(
        "secret/url-password",
        "password in a URL",
        ("@tcp(",),
        r"\w{1,40}:(?P<secret>\S{4,60})@tcp\(",
        _is_possible,
        100,
    ),
    Rule(
        "secret/signed-url",
        "signature of a signed URL",
        ("sig=", "signature="),
        r"(?i)(?:(?<=[?&])|(?<=amz-)|(?<=goog-))sig(?:nature)?=(?P<secret>[\w%+/=-]{40,600})",
    ),
    Rule(
        "secret/auth-header",
        "credential in a header",
        ("Basic ",),
        r"(?i)basic (?P<secret>[a-z0-9+/]{12,400}={0,2})",
        _is_basic_credential,
    ),
    Rule(
        "secret/auth-header",
        "credential in a header",
        ("authorization:",),
        r"(?i)authorization: (?!basic)[\w-]{3,20} (?P<secret>[\w.+/=~:-]{20,600})(?<!\.)",
        _is_generated_value,
    ),
    Rule(
        "secret/auth-header",
        "credential in a header",
        ("_session=",),
        r"_session=(?P<secret>[\w%-]{32,600})",
        _is_generated_value,
    ),
    Rule(
        "secret/auth-header",
        "credential in a header",
        ("session=", "sessionid=", "session_id=", "sessid=", "sid="),
        r"(?i)\w{3,10}=(?P<secret>[\w%.+/-]{24,600})",
        _is_session_cookie,
    ),
    _command("mysql,mariadb,7z", "-p"),
    _command("mongo,login,mosquitto", "-p ?"),
    _command("sshpass,psexec,PsExec,PSEXEC", "-p ?", accept=_is_possible_or_a_word),
    _command("vault", "(?:operator unseal|login) ", r"(?P<secret>[\w+/.]{24,200}=?)"),
    _command("sqlcmd,zip,bcp,mosquitto", "-P ?"),
    _command("redis-cli,valkey-cli", "-a "),
    _command("ldap", "-w ?"),
    _command("codecov,vercel", "-t ", _GENERATED_ARGUMENT),
    _command("snyk", "auth ", _GENERATED_ARGUMENT),
    _command("machine", r"login \S{1,80}\s{1,20}password "),  # a line of .netrc
    _command("openssl", "(?:-k |-pass(?:in|out)? pass:)"),
    _command("smbclient", r"-U ?[^\s%]{1,40}%"),
    _command("curl,http,wget", r"""(?:-u ?|--user[ =]|--auth[ =]|-a )["']?[^\s:]{0,80}:"""),
    _command("sqlplus,expdp,impdp", r"\w{1,30}/", r"(?P<secret>[^\s@]{4,60})@"),
    _command("net use", r"/user:\S{1,80} "),
    _command("rabbitmqctl", r"(?:add_user|change_password) \S{1,80} "),
    _command("ConvertTo-SecureString", "(?:-String )?(?=[\"'])"),
    _command("gh secret", "(?:--body|-b) "),
    _command("htpasswd", r"-\w{0,3}b\w{0,3} (?:\S{1,100} ){1,2}(?=\S{4,200}(?:`|\s*$|\n))"),
    Rule(
        "secret/command-password",
        "password in a command",
        ("identified by",),
        rf"(?i)identified by {_ARGUMENT}",
        _is_possible,
    ),
    Rule(
        "secret/command-password",
        "password in a command",
        ("echo ",),
        rf"""echo (?:-n )?["']?(?:\w{{1,32}}:)?{_ARGUMENT}["']? ?\| ?"""
        r"""(?:sudo -S|(?:sudo )?chpasswd|[^\n]{0,100}--password-stdin)""",
        _is_possible,
    ),
    Rule(
        "secret/password",
        "password",
        ("auth=(", "auth(", "login(", "credential(", "credentials(", "getconnection(", "directoryentry("),
        r"""(?i)\w{4,14}=?\((?:\s{0,40}[^\s,()]{1,200},){1,2}\s{0,40}["'](?P<secret>[^\s"']{4,200})["']\s{0,40}\)""",
        _is_possible,
    ),
    Rule(
        "secret/password",
        "password",
        (":5432:",),
        r":5432:[\w*-]{1,63}:[\w*-]{1,63}:(?P<secret>[^\s`]{4,200})",  # a line of .pgpass
        _is_possible,
    ),
    Rule(
        "secret/password",
        "password",
        (" / ",),
        r"(?<=\w) / `?(?P<secret>[^\s`|)]{8,60}?)(?=[.,]?(?:[\s`|)]|$))",
        _follows_a_mail_address,
    ),
    Rule(
        "secret/password",
        "password",
        ("admin /", "admin/", "admin:", "root /", "root/", "root:"),
        r"(?i)(?<![\w/.-])(?:admin|root)(?: / |/|: ?)(?P<secret>[^\s`\"'|/]{6,60}?)(?! / )(?=[.,)]?(?:[\s`\"'|]|$))",
        _is_account_password,
    ),
    Rule("secret/password", "password", ("password", "secret"), _WITH_A_QUOTE_INSIDE, _is_random),
    Rule("secret/credential", "credential", ('variable "',), _TERRAFORM_DEFAULT, _is_unmistakable),
    Rule("secret/credential", "credential", ("key=",), _RUN_TOGETHER_KEY, _is_run_together_key, 24),
    Rule("secret/api-key", "API key", (), _PREFIXED_TOKEN, _is_unknown_token),
)
