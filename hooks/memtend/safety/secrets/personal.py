"""Payment cards, bank accounts and national IDs. To add a country, add a line."""

import re
from collections.abc import Callable

from memtend.safety.secrets import checksums
from memtend.safety.secrets.rule import Rule, line_after, line_before

_START = r"(?<![A-Za-z0-9_/#])(?<![A-Za-z0-9][.-])"
_END = r"(?![A-Za-z0-9_]|[.-][A-Za-z0-9])"
_A_UNIT = r" ?(?:bytes|rows|records|users|requests|calls|times|ms|seconds)\b"
_CONTEXT = 60

_CARD = r"(?<!\d )(?P<secret>\d{13,19}|\d{4}([ .-])(?:\d{4}\2\d{4}\2\d{4}(?:\2\d{3}(?![\d/]))?|\d{6}\2\d{4,5}))"
_ISSUERS = r"4\d{15}|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:6011|64[4-9]\d|6[25]\d\d|35[2-8]\d)\d{12}"
_CARD_WORDS = r"(?<!dis)card|visa|amex|discover\b|credit|debit|\bcc\b|\bpan\b|karte|tarjeta|carte|cartão|карт|卡|カード"
_NUMBERED_THINGS = (
    r"order|invoice|ticket|tracking|serial|imei|part|sku|ref(?:erence)?|build|run|job|trace|seed|case|batch|parcel"
    r"|shipment|barcode|isbn|phone|tel|fax|ext|call|timestamp|offset|nonce|model|item|po|transaction|version"
    r"|migration|message|snowflake|docket|receipt|booking|asset|folder"
    r"|(?:bestell|rechnungs?|sendungs|auftrags)(?:ung|nummer)?|pedido|factura|commande|facture|ordine|заказ|订单|注文"
)
_OTHER_NUMBERS = (
    rf"(?i)(?<![a-z])(?:ids?|licen[cs]e|code|{_NUMBERED_THINGS})(?![a-z])"
    rf"(?:(?!\b(?:use|with|on|charge|pay)\b|{_CARD_WORDS})[^\n,;]){{0,20}}$"
)
_CALLED_A_SAMPLE = r"(?i)\b(?:test|sample|example|dummy|fake|sandbox)(?: \w+){0,2}:? [`*\"']*$"
_SAMPLE_WORDS = (
    r"(?i)\btest|sandbox|example|sample|dummy|fake|fixture|placeholder|format|e\.g\.|\bdocs?\b|demo|declin|stripe|mock"
    r"|looks? like|such as|checkout|succe|always|\bany\b|staging"
)
# Published by card networks, payment services and standards bodies for use in tests and manuals.
_SAMPLES = (
    r"(\d\d)\1{5}\d{2,4}|\d{1,6}0{6}\d{1,7}|5{6}\d+|5105105105105100|378282246310005|371449635398431|6011\d?1{8}\d+"
    r"|400000\d{10}|4012888888881881|4000056655665556|5200828282828210|2223003122003222|6011000990139424"
    r"|3566002020360505"
    r"|4(?:1{15}|2{12})|DE89370400440532013000|GB\d\d(?:WEST12345698765432|NWBK60161331926819|BUKB20201555555555)"
    r"|NL91ABNA0417164300|FR1420041010050500013M02606|123456789|078051120|219099999"
)
_IBAN_LENGTHS = {
    15: "NO",
    16: "BE",
    18: "DK FI FO GL NL",
    19: "MK SI",
    20: "AT BA EE KZ LT LU XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ",
    24: "AD CZ ES MD PK RO SA SE SK TN",
    25: "PT",
    26: "IS TR",
    27: "FR GR IT MC SM",
    28: "AL AZ BY CY DO GT HU LB PL",
    29: "BR EG QA UA",
    30: "JO KW MU",
    31: "MT",
}


def _compact(match: re.Match[str]) -> str:
    return re.sub(r"[ .-]", "", match["secret"]).upper()


def _before(match: re.Match[str]) -> str:
    return line_before(match.string, match.start("secret"), _CONTEXT)


def _is_sample(match: re.Match[str], owned: str) -> bool:
    """A well-known test number counts only when the line calls it someone's, and nothing calls it a test."""
    if not re.fullmatch(_SAMPLES, _compact(match)):
        return bool(re.search(_CALLED_A_SAMPLE, _before(match)))
    line = _before(match) + line_after(match.string, match.end(), _CONTEXT)
    return bool(re.search(_SAMPLE_WORDS, line)) or not re.search(owned, line, re.IGNORECASE)


def _is_card(match: re.Match[str]) -> bool:
    number = _compact(match)
    if not checksums.luhn(number) or _is_sample(match, _CARD_WORDS):
        return False
    if re.search(_OTHER_NUMBERS, _before(match)):
        return False
    if re.search(_CARD_WORDS, _before(match), re.IGNORECASE):
        return number[0] in "23456"
    return bool(re.fullmatch(_ISSUERS, number))


def _is_iban(match: re.Match[str]) -> bool:
    if re.fullmatch("[0-9a-f -]+", match["secret"]) and not re.search(r"(?i)\biban\b", _before(match)):
        return False  # a digest, a commit or a UUID, one in 97 of which has the right check digits
    return checksums.iban(_compact(match)) and not _is_sample(match, r"(?i)iban|account|konto")


def _is_social_security_number(match: re.Match[str]) -> bool:
    named = r"(?i)\bssn|social|\btax"
    if _is_sample(match, named):
        return False
    return bool(re.search(named, _before(match))) or not re.search(_OTHER_NUMBERS, _before(match))


def _iban(length: int, countries: str) -> Rule:
    keywords = tuple(f"{country}00" for country in countries.split())
    pattern = rf"{_START}(?P<secret>[A-Za-z]{{2}}\d\d(?:[ -]?[A-Za-z0-9]){{{length - 4}}})(?![A-Za-z0-9])"
    return Rule("personal/iban", "bank account number (IBAN)", keywords, pattern, _is_iban)


def _id(keywords: tuple[str, ...], pattern: str, check: Callable[[str], bool] | None) -> Rule:
    def accept(match: re.Match[str]) -> bool:
        number = _compact(match)
        if re.search(rf"(?i)\b(?:{_NUMBERED_THINGS})\b", match[0]):  # "SSN field added in migration 202605301"
            return False
        return len(set(number)) > 2 and (check is None or check(number)) and not _is_sample(match, "")

    return Rule("personal/national-id", "national ID number", keywords, pattern, accept)


def _named_id(names: str, number: str, check: Callable[[str], bool] | None = None) -> Rule:
    """A number that only the name before it sets apart from other numbers."""
    keywords = tuple(names.split(","))
    name = "|".join(map(re.escape, keywords))
    pattern = rf"(?<![A-Za-z])(?i:{name})(?![a-z])[^\d\n;]{{0,40}}?{_START}(?P<secret>{number}){_END}(?!{_A_UNIT})"
    return _id(keywords, pattern, check)


def _shaped_id(shape: str, number: str, check: Callable[[str], bool]) -> Rule:
    """A number that its layout and check digits give away; in `shape`, 0 is any digit."""
    return _id((shape,), f"{_START}(?P<secret>{number}){_END}", check)


_SSN = r"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}"
_CHINESE_ID = r"[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dXx]"
_FISCAL_CODE = r"[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]"
# Passports, licences and the IDs whose layout is not known here: any long number after one of these names counts.
_DOCUMENTS = (
    "passport,reisepass,pasaporte,passeport,passaporto,passaporte,paspoort,паспорт,护照,パスポート,여권,"
    "driver's licence,driver's license,drivers license,driving licence,führerschein,"
    "national id,id card,identity card,identity number,personal id,citizen id,african id,emirates id,tax id,"
    "personalausweis,personalausweisnummer,ausweisnummer,passnummer,sozialversicherungsnummer,"
    "ahv,rijksregisternummer,carte d'identité,cédula,rut,cuil,"
    "rodné číslo,cnp,oib,isikukood,снилс,инн,medicare,nomor ktp,hkid,cnic,mykad,"
    "ird number,amka,jmbg,teudat zehut,iqama,cccd,身份证,身分證"
)
_DOCUMENT_NUMBER = (
    r"(?=(?:[A-Z ./-]{0,5}\d){5})(?!\d{4}[/-]\d\d[/-]|\d\d?[./]\d\d?[./]\d{4}\b|20[2-9]\d[01]\d[0-3]\d\b)"
    r"(?![A-Z]{3,}-)(?:[A-Z\d]|(?<=\d)[ ./](?=\d)|-){6,22}[A-Z\d]"
)

PERSONAL_RULES = (
    Rule(
        "personal/card",
        "payment card number",
        ("0" * 13, "0000 0000", "0000-0000", "0000.0000"),
        _START + _CARD + _END,
        _is_card,
    ),
    *(_iban(length, countries) for length, countries in _IBAN_LENGTHS.items()),
    Rule(
        "personal/national-id",
        "national ID number",
        ("000-00-0000",),
        f"{_START}(?P<secret>{_SSN}){_END}",
        _is_social_security_number,
    ),
    _named_id("ssn,ss#,social security,itin", r"(?!000)\d{3}[ .-]?\d\d[ .-]?\d{4}"),  # United States
    _named_id("sin,social insurance", r"\d{3}[ -]?\d{3}[ -]?\d{3}", checksums.luhn),  # Canada
    _named_id("national insurance,nino,ni number,ni no", r"(?!QQ)[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"),  # United Kingdom
    _named_id("nhs number,nhs no", r"\d{3}[ -]?\d{3}[ -]?\d{4}"),
    _named_id("pps,ppsn", r"\d{7}[A-W][A-IW]?"),  # Ireland
    _named_id("dni,nie,nif", r"[XYZ\d]-?\d{7}-?[A-Z]", checksums.spanish_dni),  # Spain
    _named_id("nir,sécurité sociale,sécu,insee", r"[12](?: ?[\dAB]){12} ?\d\d", checksums.french_nir),  # France
    _named_id("steuer-id,steuerid,steueridentifikationsnummer,idnr", r"\d\d(?: ?\d{3}){3}"),  # Germany
    _named_id("bsn,burgerservicenummer", r"\d{4}\.?\d\d\.?\d{3}"),  # Netherlands
    _named_id("codice fiscale,fiscal code,tax code", _FISCAL_CODE, checksums.italian_fiscal_code),  # Italy
    _named_id("pesel,fødselsnummer,tc kimlik,cpf", r"\d{11}"),  # Poland, Norway, Turkey, Brazil
    _named_id("personnummer,cpr", r"(?:\d\d)?\d{6}[-+]?\d{4}"),  # Sweden, Denmark
    _named_id("henkilötunnus,hetu", r"\d{6}[-+A]\d{3}[\dA-Y]", checksums.finnish_hetu),  # Finland
    _named_id("aadhaar,aadhar,my number,マイナンバー,個人番号", r"\d{4}[ -]?\d{4}[ -]?\d{4}"),  # India, Japan
    _named_id("pan", r"[A-Z]{3}[PCHFT][A-Z]\d{4}[A-Z]"),  # India
    _named_id("tfn,tax file number", r"\d{3} ?\d{3} ?\d{2,3}"),  # Australia
    _named_id("nric", r"[STFGM]\d{7}[A-Z]"),  # Singapore
    _named_id("curp", r"[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d"),  # Mexico
    _named_id("주민등록번호,주민번호,resident registration", r"\d{6}-?[1-8]\d{6}"),  # South Korea
    _named_id(_DOCUMENTS, _DOCUMENT_NUMBER),
    _shaped_id("000.000.000-00", r"\d{3}\.\d{3}\.\d{3}-\d\d", checksums.brazilian_cpf),
    _shaped_id("000.0000.0000.00", r"756\.\d{4}\.\d{4}\.\d\d", checksums.swiss_ahv),
    _shaped_id("0" * 17, _CHINESE_ID, checksums.chinese_resident_id),
)
