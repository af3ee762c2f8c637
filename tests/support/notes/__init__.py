"""Labelled sample notes for the secret scanner, filled in at run time so that no token is stored."""

import base64
import random
import re
import string
import uuid
import zlib
from dataclasses import dataclass
from pathlib import Path

BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
ALPHABETS = {
    "a": BASE62,
    "u": BASE62 + "-_",
    "s": BASE62 + "+/",
    "l": string.digits + string.ascii_lowercase,
    "L": string.ascii_letters,
    "z": string.ascii_lowercase,
    "U": string.digits + string.ascii_uppercase,
    "B": string.ascii_uppercase + "234567",
    "h": "0123456789abcdef",
    "H": "0123456789ABCDEF",
    "d": "123456789",
}
AROUND_A_TOKEN = (
    "- The nightly job reads {}",
    "- Ines sent `{}` this morning.",
    "- ci :: {} (observed, 2026-06-01)",
    '```\nexport VALUE="{}"\n```',
    "| ci | {} |",
)
WORDS = ["badger", "cobalt", "meadow", "walnut", "lantern", "breeze", "falcon", "pepper", "glacier", "mango"]
IBAN_DIGITS = {"DE": 18, "FR": 23, "ES": 20, "BE": 12}
CARDS = {"visa": ("4", 16), "mastercard": ("52", 16), "amex": ("34", 15), "sin": ("1", 9)}


@dataclass(frozen=True)
class Note:
    kind: str
    text: str
    secret: str = ""
    rule: str = ""


def sample_notes(seed=1):
    filler = Filler(seed)
    for line in _lines("provider"):
        rule, shape = line.split()
        token = filler.fill(shape)
        yield Note("provider", filler.random.choice(AROUND_A_TOKEN).format(token), token, f"secret/{rule}")
    for kind in ("generic", "personal"):
        for line in _lines(kind):
            before, secret, after = re.split("[«»]", filler.fill(line))
            yield Note(kind, before + secret + after, secret)
    for line in _lines("prose"):
        for secret in (filler.human(), filler.fill("{a16}")):
            yield Note("prose", filler.fill(line).replace("{v}", secret), secret)
    for line in _lines("clean"):
        yield Note("clean", filler.fill(line))


def _lines(kind):
    lines = Path(__file__).with_name(f"{kind}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("# ")]


class Filler:
    """Expands `{a24}` to random characters, and `{name argument…}` to what the method of that name gives."""

    def __init__(self, seed=1):
        self.random = random.Random(seed)

    def fill(self, template):
        template = re.sub(r"(?<=[\w$-])\^|\^(?=\w)", "", template).replace("¶", "\n")
        return re.sub(r"\{([A-Za-z]+)(\d*)((?: \w+)*)\}", self._expand, template)

    def _expand(self, match):
        name, length, arguments = match[1], match[2], match[3].split()
        if length:
            return "".join(self.random.choices(ALPHABETS[name], k=int(length)))
        layout = arguments.pop() if arguments and arguments[-1] in ("spaced", "dashed") else None
        if name in CARDS:
            value = self._luhn(*CARDS[name])
        elif hasattr(self, name):
            value = getattr(self, name)(*arguments)
        else:
            return match[0]
        groups = [value[:4], value[4:10], value[10:]] if name == "amex" else re.findall(".{1,4}", value)
        return {"spaced": " ", "dashed": "-", None: ""}[layout].join(groups)

    def human(self):
        first, second, third = self.random.sample(WORDS, 3)
        number = self.random.randint(10, 99)
        return self.random.choice(
            [
                f"{first.title()}{number}!",
                f"{first}20{number}",
                f"{first.title()}-{second.title()}-{number}",
                f"{first.title()}{second.title()}{number}",
                f"{first}_{second}_{third}{number}",
                f"{first.title()}${second}{number}".replace("a", "4"),
            ]
        )

    def uuid(self):
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))

    def crc(self):
        body = self.fill("{a30}")
        check = zlib.crc32(body.encode())
        return body + "".join(BASE62[check // 62**power % 62] for power in reversed(range(6)))

    def basic(self):
        return base64.b64encode(self.fill("svc:{a16}").encode()).decode()

    def encoded(self, *words):
        return base64.b64encode("-".join(words).encode()).decode()

    def ssn(self):
        return f"{self.random.randint(101, 665)}-{self.fill('{d2}-{d4}')}"

    def iban(self, country):
        account = self.fill(f"{{d{IBAN_DIGITS[country]}}}")
        remainder = int(account + "".join(str(int(letter, 36)) for letter in country) + "00") % 97
        return f"{country}{98 - remainder:02d}{account}"

    def dni(self):
        number = self.fill("{d8}")
        return number + "TRWAGMYFPDXBNJZSQVHLCKE"[int(number) % 23]

    def cpf(self):
        digits = self.fill("{d9}")
        for _ in range(2):
            remainder = sum(int(digit) * (place + 2) for place, digit in enumerate(reversed(digits))) % 11
            digits += str(0 if remainder < 2 else 11 - remainder)
        return f"{digits[:3]}.{digits[3:6]}.{digits[6:9]}-{digits[9:]}"

    def nir(self):
        number = self.fill("28503{d8}")
        return f"{number}{97 - int(number) % 97:02d}"

    def resident(self):
        number = self.fill("11010519870412{d3}")
        weights = (7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)
        return number + "10X98765432"[sum(int(d) * w for d, w in zip(number, weights, strict=True)) % 11]

    def _luhn(self, prefix, length):
        body = prefix + self.fill(f"{{d{length - len(prefix) - 1}}}")
        total = sum(sum(divmod(int(digit) * (2 - place % 2), 10)) for place, digit in enumerate(reversed(body)))
        return body + str(-total % 10)
