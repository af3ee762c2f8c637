"""Stock passwords: those that seed scripts, tests and local containers use everywhere, and that hide nothing."""

from memtend.safety.secrets.rule import compiled, line_before

_REACH = 120
_PARAGRAPH = 400
_WORDS = """
    password passwd passw0rd p@ssw0rd p@ssword pass pwd secret key token hardcoded
    test testing tester demo dev develop development local default temp seed fallback mock
    admin administrator root user guest manager editor viewer member owner staff customer client
    my new old super very secure strong weak valid invalid wrong correct some any
    app db postgres mysql mariadb mongo redis minio rabbit rabbitmq keycloak grafana elastic docker
    senha clave passwort
"""
_ONE_WORD = f"(?:{'|'.join(sorted(_WORDS.split(), key=len, reverse=True))})"
_COUNTING = "|".join("1234567890"[:length] for length in range(1, 11))
_STOCK = rf"(?i)(?:{_ONE_WORD}[_-]?){{0,5}}[@#!]?(?:{_COUNTING}|456|789)?[!@#$]{{0,3}}"
_NAME_AND_COUNT = r"(?i)([a-z]{3,20})[@_]?123(?:4|456)?!?"
_FOR_DEVELOPMENT = (
    r"(?i)(?<![a-z])(?:test|seed|demo|local|dev(?![a-z])|develop|desenvolv|desarrollo|example|e2e)|测试|本地"
)
_DEPLOYED = r"(?i)(?<![a-z])(?:prod|production|live|staging)(?![a-z])"


def is_stock_password(text: str, start: int, end: int) -> bool:
    """True of `admin123` and its like, unless the line says that it is in real use."""
    if compiled(_DEPLOYED).search(line_before(text, start, _REACH)):
        return False
    return compiled(_STOCK).fullmatch(text, start, end) is not None or _is_a_test_account(text, start, end)


def _is_a_test_account(text: str, start: int, end: int) -> bool:
    """Any word with 123 after it counts when it is the user's own name, or comes after talk of tests."""
    named = compiled(_NAME_AND_COUNT).fullmatch(text, start, end)
    if named is None:
        return False
    before = text[max(start - _PARAGRAPH, 0) : start]
    return named[1].lower() in before.lower() or compiled(_FOR_DEVELOPMENT).search(before) is not None
