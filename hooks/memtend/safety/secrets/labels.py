"""Words that announce a credential, and which values each of them makes suspect."""

from collections.abc import Mapping
from dataclasses import dataclass

from memtend.safety.secrets.clause import Bond
from memtend.safety.secrets.values import ValueShape

Suspects = Mapping[Bond, Mapping[ValueShape, int]]
"""For each way of being tied to the label, the shapes that count and their least length."""


@dataclass(frozen=True, slots=True, eq=False)
class Label:
    """`keywords` stand alone or end a name (DB_PASSWORD); `inflected` ones may take an ending."""

    rule: str
    keywords: tuple[str, ...]
    suspects: Suspects
    inflected: bool = False
    only_after: str = ""  # a pattern that the line must show before a keyword with other meanings
    ambiguous: bool = False  # the word before it can show that it is no credential: "cache key"
    phrases: bool = False  # the value may be several bare words


def _split(text: str) -> tuple[str, ...]:
    return tuple(keyword.strip() for keyword in text.split(","))


_UNMISTAKABLE = {ValueShape.CHOSEN: 6, ValueShape.RANDOM: 8}
_LIKELY = _UNMISTAKABLE | {ValueShape.COMPOUND: 8}
_POSSIBLE = _LIKELY | {ValueShape.MIXED: 6, ValueShape.SLUG: 6}
_GENERATED = {ValueShape.RANDOM: 16, ValueShape.DIGEST: 32}

_PASSWORD: Suspects = {
    Bond.STATED: _POSSIBLE | {ValueShape.DIGEST: 8, ValueShape.PHRASE: 12, ValueShape.NUMBER: 6, ValueShape.WORD: 6},
    Bond.ADJACENT: _POSSIBLE | {ValueShape.DIGEST: 16},
    Bond.PAIRED: _POSSIBLE,
    Bond.OFFERED: _LIKELY,
    Bond.NEARBY: _UNMISTAKABLE,
}
_PASSPHRASE: Suspects = {**_PASSWORD, Bond.ADJACENT: _POSSIBLE | {ValueShape.DIGEST: 16, ValueShape.PHRASE: 20}}
_SHORT_PASSWORD: Suspects = {
    Bond.STATED: _POSSIBLE,
    Bond.ADJACENT: _POSSIBLE,
    Bond.PAIRED: _POSSIBLE,
}
_PIN: Suspects = {Bond.STATED: {ValueShape.NUMBER: 4, ValueShape.CHOSEN: 6, ValueShape.RANDOM: 12}}  # or a chip's pin
_LOGIN: Suspects = {
    Bond.STATED: _UNMISTAKABLE,
    Bond.PAIRED: _POSSIBLE,
    Bond.ADJACENT: {ValueShape.RANDOM: 20},
    Bond.OFFERED: _UNMISTAKABLE,
}
_SECRET: Suspects = {
    Bond.STATED: _LIKELY | {ValueShape.MIXED: 8, ValueShape.DIGEST: 16},
    Bond.ADJACENT: _GENERATED | {ValueShape.CHOSEN: 8},
    Bond.PAIRED: _GENERATED,
    Bond.OFFERED: _GENERATED | {ValueShape.CHOSEN: 8},
}
_KEY: Suspects = {
    Bond.STATED: {ValueShape.RANDOM: 12, ValueShape.DIGEST: 24, ValueShape.CHOSEN: 8},
    Bond.ADJACENT: _GENERATED,
    Bond.OFFERED: {ValueShape.RANDOM: 20},
}
_GENERATED_ONLY: Suspects = {Bond.STATED: {ValueShape.RANDOM: 16}}
_VENDOR: Suspects = {
    Bond.STATED: {ValueShape.RANDOM: 24, ValueShape.DIGEST: 32},
    Bond.ADJACENT: {ValueShape.RANDOM: 32, ValueShape.DIGEST: 32},
    Bond.OFFERED: {ValueShape.RANDOM: 32},
    Bond.NEARBY: {ValueShape.RANDOM: 32},
}
_VENDOR_WITH_IDS: Suspects = {Bond.STATED: {ValueShape.RANDOM: 32}}

_PASSWORD_ELSEWHERE = """
    contraseña, contrasena, clave de acceso, contrasenya, passwort, kennwort, passwörter, mot de passe,
    senha, palavra-passe, código de acesso,
    parola, parolă, wachtwoord, lösenord, passord, adgangskode, kodeord, salasana,
    hasło, haslo, heslo, jelszó, lozinka, geslo, şifre, sifre, kata sandi, kata laluan, mật khẩu,
    пароль, парола, лозинка, κωδικός, סיסמה, סיסמא, كلمة المرور, كلمة السر, رمز عبور, पासवर्ड, รหัสผ่าน,
    密码, 密碼, 口令, パスワード, パスフレーズ, 暗証番号, 비밀번호, 비번, 패스워드, 암호
"""
_KEY_ELSEWHERE = """
    clave, chave, clé, chiave, schlüssel, sleutel, jeton, ключ, токен, 密钥, 金鑰, 令牌, トークン,
    キー, 토큰
"""
_PHRASES = "passphrase, pass phrase, seed phrase, secret phrase, recovery phrase, app password"
_SECRETS = """
    secret, api key, api_key, api-key, apikey, api token, api_token, apitoken, access key, access_key,
    accesskey, access token, auth token, authtoken, accesstoken, secretkey, private key, private_key, privatekey,
    signing key, encryption key, decryption key, master key, license key, licence key,
    recovery key, recovery code, backup code, pepper, 2fa seed, totp seed, mfa seed
"""
_LOGINS = """
    login, logon, sign-in, signin, wifi, wi-fi, wlan, basic auth, zugangsdaten, credenciales, credenciais,
    identifiants, логин, 账号, ログイン
"""
_GETTING_IN = """
    log in, log into, log on, logs in, logged in, logging in, sign in, sign into, signs in, signed in, authenticate,
    authenticated, authenticating, unlock, unlocked, decrypt, decrypted, is protected, ssh in, connect as, anmelden
"""
_VENDORS_WITHOUT_PREFIX = """
    ai21, airbrake, algolia, alphavantage, assemblyai, bugsnag, calendarific, clockify, cloudflare, codeclimate,
    codecov, cohere, coinapi, coveralls, crowdin, datadog, deepgram, deepinfra, deepl, deepseek, elevenlabs, etherscan,
    eventbrite, fastly, finnhub, freshdesk, heroku, hetzner, honeycomb, infura, ipinfo, linode, lokalise, mailgun,
    mailjet, mistral, newsapi, ngrok, okta, openweather, openweathermap, opsgenie, pagerduty, pandadoc, pexels,
    pipedrive, postmark, pushbullet, pushover, rapidapi, rollbar, scaleway, serpapi, serper, shodan, snyk, sonarcloud,
    sonarqube, sparkpost, splunk, telnyx, tmdb, together ai, toggl, twilio, unsplash, urlscan, vercel, virustotal,
    vultr, wandb, weatherbit, zendesk, zerobounce
"""
# After one of these, hexadecimal is more often a commit, a page or an account.
_VENDORS_WITH_IDS = """
    airtable, anthropic, atlassian, auth0, aws, azure, bitbucket, circleci, confluence, digitalocean, discord, facebook,
    gemini, gitea, github, gitlab, grafana, hubspot, jenkins, jfrog, jira, netlify, openai, paypal, plaid, sendgrid,
    sentry, slack, sourcegraph, supabase, travis, twitch, twitter
"""

_PASS_AS_A_NOUN = r"(?i)[a-z][_/.]$|--$|\b(?:user|login|account|wi-?fi)|\b(?:db|admin|root|vpn|smtp|ssh|s?ftp|sudo) ?$"

_AN_ACCOUNTS_VARIABLE = r"(?<![A-Z])(?:ADMIN|APP|AUTH|DB|E?MAIL|FTP|MYSQL|PROXY|REDIS|ROOT|SMTP|USER)_$"

_IN_A_SETTING = r"(?:[a-z][._]?|--|-D)$"  # -Dsonar.login, sonarLogin, --auth
_LINE_START = r"^(?!\W*--- )\W*$"  # but for a test log's "--- PASS:"
_OUTSIDE_A_NAME = r"(?<!\w)$"
_SAYS_WHICH_KEY = r"(?i)(?<!\bthe)(?<!\ba)(?<=\w)[ _.-]?$|--$"

LABELS = (
    Label("secret/password", ("password", "passcode"), _PASSWORD),
    Label("secret/password", ("passwd",), {**_PASSWORD, Bond.ADJACENT: _LIKELY}),  # as a command, it takes a user
    Label("secret/password", _split(_PHRASES), _PASSPHRASE, phrases=True),
    Label("secret/password", _split(_PASSWORD_ELSEWHERE), _PASSWORD, inflected=True),
    Label("secret/password", _split("pw, pwd, pword, pswd, p/w, mdp"), _PASSWORD),
    Label("secret/password", ("clave",), _PASSWORD, only_after=r"(?<![A-Za-z])$"),
    Label(
        "secret/password",
        _split("pgpass, dbpass, storepass, keypass, bindpw, rootpw, requirepass, sshpass"),
        _SHORT_PASSWORD,
    ),
    Label("secret/password", _split("wifi key, wi-fi key, wlan key, wpa key"), _SHORT_PASSWORD),
    Label("secret/password", ("psk",), {Bond.STATED: _PASSWORD[Bond.STATED], Bond.ADJACENT: _LIKELY}),
    Label("secret/password", ("pass",), _SHORT_PASSWORD, only_after=_PASS_AS_A_NOUN),
    Label("secret/password", ("pass",), {Bond.STATED: {ValueShape.WORD: 6}}, only_after=_AN_ACCOUNTS_VARIABLE),
    # At the start of a line it is the verb, unless a colon or the like follows.
    Label("secret/password", ("pass",), {Bond.STATED: _POSSIBLE, Bond.PAIRED: _POSSIBLE}, only_after=_LINE_START),
    Label(
        "secret/password", ("mnemonic",), {Bond.STATED: {ValueShape.PHRASE: 60}}, phrases=True
    ),  # a wallet's 12 words
    Label("secret/password", _split("pin code, passcode, door code, access code, alarm code, cvv, cvc"), _PIN),
    Label("secret/password", ("pin",), _PIN, ambiguous=True),
    Label("secret/password", _split(_LOGINS), _LOGIN),
    Label("secret/password", ("username",), {**_LOGIN, Bond.STATED: {ValueShape.RANDOM: 20}}),
    Label("secret/password", _split(_GETTING_IN), {**_LOGIN, Bond.OFFERED: _LIKELY}, only_after=_OUTSIDE_A_NAME),
    Label(
        "secret/password", ("credential", "creds"), {**_LOGIN, Bond.STATED: _UNMISTAKABLE | {ValueShape.COMPOUND: 10}}
    ),
    Label("secret/credential", _split(_SECRETS), _SECRET),
    Label("secret/credential", _split("token, bearer, authorization, credential, pat"), _KEY, ambiguous=True),
    Label("secret/credential", ("key",), _KEY, only_after=_SAYS_WHICH_KEY, ambiguous=True),
    Label("secret/credential", ("key",), _GENERATED_ONLY, ambiguous=True),
    Label(
        "secret/credential",
        ("auth",),
        {Bond.STATED: {ValueShape.RANDOM: 16, ValueShape.CHOSEN: 8}, Bond.PAIRED: _LIKELY},
    ),
    Label("secret/credential", ("wandb login",), {Bond.ADJACENT: _GENERATED}),
    Label("secret/credential", _split(_KEY_ELSEWHERE), _KEY, inflected=True, ambiguous=True),
    Label("secret/credential", _split(_VENDORS_WITHOUT_PREFIX), _VENDOR, ambiguous=True),
    Label("secret/credential", _split(_VENDORS_WITH_IDS), _VENDOR_WITH_IDS, ambiguous=True),
    Label("secret/credential", ("login", "auth"), {Bond.STATED: _GENERATED}, only_after=_IN_A_SETTING),
)
