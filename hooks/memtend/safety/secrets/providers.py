"""Tokens that name their issuer. To add a provider, add a line."""

import re
from collections.abc import Callable

from memtend.safety.secrets import checksums
from memtend.safety.secrets.placeholders import is_placeholder_token
from memtend.safety.secrets.rule import Rule
from memtend.safety.secrets.values import is_wordy

_ALNUM = "[A-Za-z0-9]"
_URL = "[A-Za-z0-9_-]"
_B64 = "[A-Za-z0-9+/=_-]"
_HEX = "[a-f0-9]"
_UUID = f"{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}"
# An escaped line end or a percent escape may run straight into a token.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=%[23][0-9A-F]))"
_END = "(?![A-Za-z0-9])"
_NAME = r"(?:[A-Z]?[a-z]{2,14}+|[a-z]?\d{1,4}(?![a-z0-9])|[_.-])++"


def _is_token(match: re.Match[str]) -> bool:
    return not is_placeholder_token(match[0]) and not _reads_as_a_name(match["body"])


def _reads_as_a_name(body: str) -> bool:
    """True of the rest of `hf_downloadModelWeights…`, which shares a prefix by chance."""
    return re.fullmatch(_NAME, body) is not None and is_wordy(body)


def _token(name: str, title: str, prefixes: str, body: str, check: Callable[[str], bool] | None = None) -> Rule:
    """A token that starts with one of some space-separated prefixes."""
    keywords = tuple(prefixes.split())
    any_prefix = re.escape(prefixes).replace("\\ ", "|")
    pattern = f"{_START}(?:{any_prefix})(?P<body>{body}){_END}"
    accept = (lambda match: check(match[0])) if check else _is_token
    return Rule(f"secret/{name}", title, keywords, pattern, accept)


def _marked(name: str, title: str, marks: str, pattern: str, lead: int) -> Rule:
    """A token with a fixed mark at most `lead` characters into it."""
    return Rule(f"secret/{name}", title, tuple(marks.split()), _START + pattern + _END, lead=lead)


def _key(prefixes: str, body: str) -> Rule:
    return _token("api-key", "API key", prefixes, body)


def _long_key(pattern: str) -> Rule:
    """One with no keyword to be found by."""
    return _marked("api-key", "API key", "", pattern, 0)


def _webhook(name: str, title: str, hosts: str, path: str) -> Rule:
    """An address that lets whoever knows it post."""
    keywords = tuple(hosts.split())
    pattern = f"(?:{'|'.join(map(re.escape, keywords))}){path}"
    return Rule(f"secret/{name}-webhook", f"{title} webhook address", keywords, pattern)


# fmt: off
_MODELS = (
    _token("anthropic-key", "Anthropic key", "sk-ant-", rf"[a-z]{{3,8}}\d\d-{_URL}{{32,200}}"),
    _token("openai-key", "OpenAI key", "sk-proj- sk-svcacct- sk-admin- sk-None-",
           f"{_URL}{{32,250}}"),
    _token("openai-key", "OpenAI key", "sk-", f"{_ALNUM}{{20}}T3BlbkFJ{_ALNUM}{{20}}"),
    _token("openrouter-key", "OpenRouter key", "sk-or-v1-", f"{_HEX}{{64}}"),
    _token("langfuse-key", "Langfuse secret key", "sk-lf-", _UUID),
    _token("huggingface-token", "Hugging Face token", "hf_ api_org_", f"{_ALNUM}{{34,40}}"),
    _token("groq-key", "Groq key", "gsk_", f"{_ALNUM}{{48,56}}"),
    _token("xai-key", "xAI key", "xai-", f"{_ALNUM}{{70,120}}"),
    _token("perplexity-key", "Perplexity key", "pplx-", f"{_ALNUM}{{40,56}}"),
    _token("replicate-token", "Replicate token", "r8_", f"{_URL}{{37,40}}"),
    _token("langsmith-key", "LangSmith key", "lsv2_pt_ lsv2_sk_", f"{_HEX}{{32}}_{_HEX}{{10}}"),
    _token("pinecone-key", "Pinecone key", "pcsk_", f"{_URL}{{50,90}}"),
    _token("nvidia-key", "NVIDIA key", "nvapi-", f"{_URL}{{60,80}}"),
    _token("cerebras-key", "Cerebras key", "csk-", "[a-z0-9]{40,60}"),
    _token("fireworks-key", "Fireworks key", "fw_", f"{_ALNUM}{{22,44}}"),
    _token("together-key", "Together key", "tgp_v1_", f"{_URL}{{40,50}}"),
    _token("tavily-key", "Tavily key", "tvly-", f"(?:dev-|prod-)?{_ALNUM}{{28,60}}"),
    _token("firecrawl-key", "Firecrawl key", "fc-", f"{_HEX}{{32}}"),
    _token("jina-key", "Jina key", "jina_", f"{_URL}{{56,64}}"),
    _token("voyage-key", "Voyage key", "pa-", f"{_URL}{{43}}"),
    _token("llamacloud-key", "LlamaCloud key", "llx-", f"{_ALNUM}{{44,52}}"),
    _token("wandb-key", "Weights & Biases key", "wandb_v1_", f"{_URL}{{60,90}}"),
    _token("apify-token", "Apify token", "apify_api_", f"{_ALNUM}{{32,40}}"),
)

_CODE_AND_PACKAGES = (
    _token("github-token", "GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", f"{_ALNUM}{{36}}",
           checksums.base62_crc),
    _token("github-token", "GitHub token", "ghr_ ghs_", f"{_ALNUM}{{40,250}}"),
    _token("github-token", "GitHub token", "ghs_", r"\d{1,12}_eyJ[\w.-]{36,2000}(?<!\.)"),
    _token("github-token", "GitHub token", "github_pat_", f"{_ALNUM}{{22}}_{_ALNUM}{{59}}"),
    _token("gitlab-token", "GitLab token", "glpat- glrt- glrtr- gldt- glagent-",
           rf"{_URL}{{27,300}}\.(?:[0-9a-z]{{2}}\.)?[0-9a-z]{{9}}", checksums.gitlab_crc),
    _token("gitlab-token", "GitLab token",
           "glpat- glrt- gldt- glptt- glcbt- glft- glimt- gloas- glsoat- glagent- glffct- "
           "glrtr- glwt- GR1348941", rf"{_URL}{{20,70}}(?!{_URL}|\.\w)"),
    _token("npm-token", "npm token", "npm_", f"{_ALNUM}{{36}}", checksums.base62_crc),
    _token("pypi-token", "PyPI token", "pypi-", f"{_URL}{{85,2000}}"),
    _token("rubygems-key", "RubyGems key", "rubygems_", f"{_HEX}{{48}}"),
    _token("crates-token", "Rust crate registry token", "cio", f"{_ALNUM}{{32}}"),
    _token("nuget-key", "NuGet key", "oy2", "[a-z0-9]{43}"),
    _token("clojars-token", "Clojars token", "CLOJARS_", "[a-z0-9]{60}"),
    _token("docker-token", "Docker token", "dckr_pat_ dckr_oat_", f"{_URL}{{24,40}}"),
    _token("docker-token", "Docker token", "SWMTKN-1-", "[a-z0-9]{40,60}-[a-z0-9]{25}"),
    _token("jfrog-token", "JFrog token", "AKCp cmVmdGtu", f"{_ALNUM}{{56,75}}"),
    _token("atlassian-token", "Atlassian token", "ATATT3 ATCTT3", f"{_B64}{{100,300}}",
           checksums.atlassian_crc),
    _token("bitbucket-token", "Bitbucket token", "ATBB BBDC-", f"{_B64}{{28,60}}"),
    _token("circleci-token", "CircleCI token", "CCIPAT_ CCIPRJ_",
           f"{_ALNUM}{{20,24}}_{_HEX}{{40}}"),
    _token("buildkite-token", "Buildkite token", "bkua_ bkaa_ bkaj_ bkar_ bkct_ bkpt_ bkpat_ bkps_",
           r"[\w.-]{40,600}(?<!\.)"),
    _token("sonar-token", "Sonar token", "squ_ sqp_ sqa_", f"{_HEX}{{40}}"),
    _token("sourcegraph-token", "Sourcegraph token", "sgp_", f"(?:\\w{{5,16}}_)?{_HEX}{{40}}"),
    _token("postman-key", "Postman key", "PMAK-", f"{_HEX}{{24}}-{_HEX}{{34}}"),
    _token("readme-key", "ReadMe key", "rdme_", "[a-z0-9]{70}"),
)

_CLOUDS = (
    _token("aws-key", "AWS access key", "AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}"),
    _token("aws-key", "AWS access key", "ABSK bedrock-api-key-", f"{_B64}{{100,2000}}"),
    _token("google-key", "Google key", "AIza", f"{_URL}{{35}}"),
    _token("google-key", "Google key", "AQ.", f"{_URL}{{40,200}}"),
    _marked("google-key", "Google key", ":APA91b", f"AAAA{_URL}{{7}}:APA91b{_URL}{{100,200}}", 11),
    _token("google-oauth", "Google OAuth secret", "GOCSPX-", f"{_URL}{{28}}"),
    _token("google-oauth", "Google OAuth secret", "ya29. 1//0", r"[\w.-]{40,2000}"),
    _marked("azure-secret", "Azure secret", "0Q~", r"[\w~.-]{3}\dQ~[\w~.-]{31,34}", 3),
    _marked("azure-secret", "Azure secret", "JQQJ99",
            f"{_B64}{{32,52}}JQQJ99{_B64}{{18,40}}", 52),
    Rule("secret/azure-secret", "Azure secret", (".azurewebsites.net/",),
         r"\S{19,200}?[?&]code=(?P<secret>[\w%+/-]{40,100}={0,2})"),  # a function's key
    _marked("azure-secret", "Azure secret", "AZDO", f"{_ALNUM}{{75,76}}AZDO{_ALNUM}{{4,5}}", 76),
    _token("alibaba-key", "Alibaba Cloud key", "LTAI", f"{_ALNUM}{{16,22}}"),
    _token("tencent-key", "Tencent Cloud key", "AKID", f"{_ALNUM}{{32}}"),
    _token("yandex-key", "Yandex Cloud key", "AQVN", f"{_URL}{{35,38}}"),
    _token("yandex-key", "Yandex Cloud key", "y0_ y1_ y2_ y3_", f"{_URL}{{50,90}}"),
    _token("yandex-key", "Yandex Cloud key", "t1.", rf"{_B64}{{1,400}}\.{_URL}{{86}}"),
    _token("digitalocean-token", "DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", f"{_HEX}{{64}}"),
    _token("cloudflare-token", "Cloudflare token", "cfut_ cfat_ cfk_", f"{_ALNUM}{{40,50}}"),
    _token("cloudflare-token", "Cloudflare token", "v1.0-", f"{_HEX}{{24}}-{_HEX}{{146}}"),
    _token("heroku-key", "Heroku key", "HRKU-", f"{_URL}{{36,70}}"),
    _token("netlify-token", "Netlify token", "nfp_ nfc_ nfo_ nfu_ nfb_", f"{_ALNUM}{{36,40}}"),
    _token("vercel-token", "Vercel token", "vcp_ vci_ vca_ vcr_ vck_ vercel_blob_rw_",
           f"{_URL}{{24,80}}"),
    _token("fly-token", "Fly.io token", "fo1_ fm1a_ fm1r_ fm2_", f"{_B64}{{43,2000}}"),
    _token("render-key", "Render key", "rnd_", f"{_ALNUM}{{24,40}}"),
    _token("openshift-token", "OpenShift token", "sha256~", f"{_URL}{{43}}"),
    _token("vault-token", "Vault token", "hvs. hvb. hvr.", f"{_URL}{{24,500}}"),
    _marked("terraform-token", "Terraform token", ".atlasv1.",
            rf"{_ALNUM}{{14}}\.atlasv1\.{_B64}{{60,90}}", 14),
    _token("pulumi-token", "Pulumi token", "pul-", f"{_HEX}{{40}}"),
    _token("doppler-token", "Doppler token", "dp.pt. dp.st. dp.ct. dp.sa. dp.said. dp.scim. dp.audit.",
           rf"(?:[\w-]{{2,35}}\.)?{_ALNUM}{{40,44}}"),
    _token("1password-token", "1Password secret", "ops_eyJ", f"{_B64}{{100,2000}}"),
    _token("1password-token", "1Password secret", "A3-",
           "[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}"),
    _token("infisical-token", "Infisical token", "st.", rf"[a-f0-9-]{{24,36}}\.{_HEX}{{32}}\.{_HEX}{{32}}"),
    _token("age-key", "age secret key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58}"),
    _token("tailscale-key", "Tailscale key", "tskey-", f"{_URL}{{24,100}}"),
)

_DATA_AND_MONITORING = (
    _token("databricks-token", "Databricks token", "dapi dose", rf"{_HEX}{{32}}(?:-\d)?"),
    _token("supabase-key", "Supabase key", "sbp_ sb_secret_", f"{_URL}{{30,50}}"),
    _token("planetscale-token", "PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_",
           f"{_URL}{{32,64}}"),
    _token("neon-key", "Neon key", "napi_ npg_", f"{_ALNUM}{{12,70}}"),
    _token("aiven-password", "Aiven password", "AVNS_", f"{_URL}{{15,30}}"),
    _token("prefect-key", "Prefect key", "pnu_ pnb_", f"{_ALNUM}{{36}}"),
    _token("grafana-token", "Grafana token", "glsa_", f"{_ALNUM}{{32}}_[a-fA-F0-9]{{8}}",
           checksums.grafana_crc),
    _token("grafana-token", "Grafana token", "glc_ eyJrIjoi", f"{_B64}{{32,400}}"),
    _token("sentry-token", "Sentry token", "sntryu_ sntrya_ sntrys_", f"{_B64}{{60,400}}"),
    _token("newrelic-key", "New Relic key", "NRAK- NRII- NRIQ- NRAA-", f"{_URL}{{25,42}}"),
    _marked("newrelic-key", "New Relic key", "NRAL", f"{_ALNUM}{{36}}NRAL", 36),
    _token("dynatrace-token", "Dynatrace token", "dt0c01. dt0s01. dt0s02. dt0s03. dt0s08. dt0s16.",
           rf"{_ALNUM}{{8,24}}\.{_ALNUM}{{64}}"),
    _token("posthog-key", "PostHog personal key", "phx_", f"{_ALNUM}{{40,52}}"),
    _token("launchdarkly-key", "LaunchDarkly key", "sdk-", _UUID),
    _token("mapbox-token", "Mapbox secret token", "sk.eyJ", rf"{_URL}{{20,300}}\.{_URL}{{20,30}}"),
)

_MESSAGING = (
    _token("slack-token", "Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp- xwfp-",
           rf"\d{{1,14}}-{_URL}{{20,250}}"),
    _token("slack-token", "Slack token", "xoxd-", r"[\w%+/=]{40,600}"),
    _token("slack-token", "Slack token", "xoxe.xoxb- xoxe.xoxp-", rf"\d-{_URL}{{100,250}}"),
    _webhook("slack", "Slack", "hooks.slack.com/",
             f"(?:services|workflows|triggers)/(?P<secret>[A-Z0-9/]{{16,60}}/{_ALNUM}{{20,40}})"),
    _webhook("discord", "Discord", "discord.com/api/webhooks/ discordapp.com/api/webhooks/",
             rf"\d{{16,20}}/(?P<secret>{_URL}{{60,90}})"),
    _webhook("teams", "Teams", ".webhook.office.com/webhookb2/ outlook.office.com/webhook/",
             r"(?P<secret>[\w@/-]{80,300})"),
    _webhook("zapier", "Zapier", "hooks.zapier.com/hooks/catch/", r"(?P<secret>\d{4,10}/\w{5,12})"),
    _marked("discord-token", "Discord bot token", ".G .Y .X .Z",
            rf"[MNO]{_URL}{{22,27}}\.{_URL}{{6}}\.{_URL}{{27,40}}", 28),
    _marked("telegram-token", "Telegram bot token", "0:AA",
            rf"(?:bot)?\d{{8,10}}:AA{_URL}{{32,34}}", 13),
    _token("twilio-key", "Twilio key", " ".join(f"SK{char}" for char in "0123456789abcdef"),
           f"{_HEX}{{31}}"),
    _token("sendgrid-key", "SendGrid key", "SG.", rf"{_URL}{{20,24}}\.{_URL}{{39,50}}"),
    _token("mailgun-key", "Mailgun key", "key-", f"(?<![\\w-]key-){_HEX}{{32}}"),
    _marked("mailgun-key", "Mailgun key", "", f"{_HEX}{{32}}-{_HEX}{{8}}-{_HEX}{{8}}", 0),
    _marked("mailchimp-key", "Mailchimp key", "-us0", rf"{_HEX}{{32}}-us\d{{1,2}}", 32),
    _token("brevo-key", "Brevo key", "xkeysib- xsmtpsib-", f"{_HEX}{{64}}-{_ALNUM}{{16}}"),
    _token("resend-key", "Resend key", "re_", f"{_ALNUM}{{8}}_{_ALNUM}{{24}}"),
    _token("meta-token", "Meta access token", "EAA", f"{_ALNUM}{{90,400}}"),
    _marked("meta-token", "Meta access token", "0000|", rf"\d{{15,17}}\|(?P<secret>{_URL}{{27,40}})", 13),
)

_BUSINESS = (
    _token("stripe-key", "Stripe key", "sk_live_ rk_live_ sk_test_ rk_test_ sk_org_ whsec_",
           f"{_B64}{{20,250}}"),
    _token("square-token", "Square token", "sq0atp- sq0csp-", f"{_URL}{{22,50}}"),
    _token("square-token", "Square token", "EAAA", f"{_URL}{{60}}"),
    _token("braintree-token", "Braintree token", "access_token$production$",
           rf"[a-z0-9]{{16}}\${_HEX}{{32}}"),
    _token("plaid-token", "Plaid token", "access-production- access-development-", _UUID),
    _token("flutterwave-key", "Flutterwave key", "FLWSECK- FLWSECK_TEST-", f"{_URL}{{32,50}}"),
    _token("shopify-token", "Shopify token", "shpat_ shpca_ shppa_ shpss_", "[a-fA-F0-9]{32}"),
    _token("shippo-token", "Shippo token", "shippo_live_ shippo_test_", f"{_HEX}{{40}}"),
    _token("easypost-key", "EasyPost key", "EZAK EZTK", f"{_ALNUM}{{54}}"),
    _token("notion-token", "Notion token", "ntn_ secret_", f"{_ALNUM}{{43,50}}"),
    _token("linear-key", "Linear key", "lin_api_ lin_oauth_", f"{_ALNUM}{{40,64}}"),
    _marked("airtable-token", "Airtable token", "pat", rf"pat{_ALNUM}{{14}}\.{_HEX}{{64}}", 0),
    _marked("asana-token", "Asana token", "/" + "0" * 13, rf"[12](?:/\d{{13,17}}){{1,2}}:{_HEX}{{32}}", 1),
    _token("hubspot-token", "HubSpot token", "pat-na1- pat-na2- pat-eu1-", _UUID),
    _token("figma-token", "Figma token", "figd_ figu_", f"{_URL}{{38,60}}"),
    _token("dropbox-token", "Dropbox token", "sl.", rf"(?:u\.)?{_URL}{{130,2000}}"),
    _token("contentful-token", "Contentful token", "CFPAT-", f"{_URL}{{40,64}}"),
    _token("typeform-token", "Typeform token", "tfp_", f"{_URL}{{40,64}}"),
    _token("trello-token", "Trello token", "ATTA", "[a-fA-F0-9]{64,72}"),
    _token("salesforce-token", "Salesforce token", "00D", r"\w{12,15}![\w.]{80,200}"),
)

# These share one rule id.
_OTHER_ISSUERS = (
    _key("Atza| Atzr|", f"{_URL}{{100,2000}}"),  # Login with Amazon
    _key("amzn.mws.", _UUID),  # Amazon Marketplace
    _key("esecret_", "[a-z0-9]{26}"),  # Anyscale
    _key("xaat- xapt- xait-", _UUID),  # Axiom
    _key("pk_", r"\d{4,10}_[A-Z0-9]{32}"),  # ClickUp
    _key("ctx7sk-", _UUID),  # Context7
    _key("pk_prod_ dk_prod_", "[A-Z0-9]{28}"),  # Courier
    _key("ddpat_ ddsat_ ddapp_", r"\w{30,100}"),  # Datadog
    _key("pat. sat.", rf"{_URL}{{22}}\.{_ALNUM}{{24}}\.{_ALNUM}{{20}}"),  # Harness
    _key("sk-helicone-", "(?:[a-z]{2}-){0,2}[a-z0-9]{7}(?:-[a-z0-9]{7}){3}"),  # Helicone
    _key("signkey-prod- signkey-test-", f"{_HEX}{{64}}"),  # Inngest
    _key("dG9rOj", f"{_B64}{{50,60}}"),  # Intercom
    _key("K10", rf"{_HEX}{{64}}::\w{{4,10}}:[\w.]{{16,64}}"),  # K3s
    _key("pk_", f"(?:{_ALNUM}{{6}}_)?{_HEX}{{34}}"),  # Klaviyo
    _key("mlsn.", f"{_HEX}{{64}}"),  # MailerSend
    _key("APP_USR-", rf"\d{{10,20}}-\d{{6}}-{_HEX}{{32}}-\d{{6,12}}"),  # Mercado Pago
    _key("API-", "[A-Z0-9]{26,34}"),  # Octopus Deploy
    _key("pdl_live_apikey_ pdl_sdbx_apikey_", f"[a-z0-9]{{26}}_{_ALNUM}{{22}}_{_ALNUM}{{3}}"),  # Paddle
    _key("pdus+_ pdeu+_", f"{_URL}{{36,80}}"),  # PagerDuty
    _key("KEY0", f"[0-9A-F]{{31}}_{_ALNUM}{{22}}"),  # Telnyx
    _key("p.eyJ", rf"{_URL}{{60,300}}\.{_URL}{{43}}"),  # Tinybird
    _key("BBFF- BBUS-", f"{_ALNUM}{{30,40}}"),  # Ubidots
    _key("unkey_", f"{_ALNUM}{{20,44}}"),  # Unkey
    _key("waka_", _UUID),  # WakaTime
    _long_key(rf"0\.{_UUID}\.{_ALNUM}{{30}}:{_B64}{{22,24}}"),  # Bitwarden
    _long_key(f"BSA{_URL}{{28}}(?!{_URL})"),  # Brave Search
    _long_key("hc[a-z]ik_[a-z0-9]{58}"),  # Honeycomb
    _long_key(f"{_ALNUM}{{6}}_{_ALNUM}{{29}}_mmk"),  # MaxMind
    _long_key(f"sk{_ALNUM}{{75,200}}"),  # Sanity
    _long_key(rf"\d{{1,4}}-(?![a-fA-F0-9]{{64}}){_ALNUM}{{64}}"),  # TrueNAS
    _long_key(r"A{19,24}(?P<secret>[B-Za-z0-9][\w%]{70,120})"),  # X
    _long_key(rf"{_HEX}{{32}}\.{_ALNUM}{{16}}"),  # Zhipu
    _long_key(rf"1000\.{_HEX}{{32}}\.{_HEX}{{32}}"),  # Zoho
    Rule("secret/api-key", "API key", ("thingsboard",),
         rf"(?i)thingsboard[\w.:-]{{0,40}}/api/v1/(?P<secret>{_ALNUM}{{20}})/"),  # a device's token
    Rule("secret/api-key", "API key", (".alchemy.com/v2/", ".infura.io/v3/", "/open-apis/bot/v2/hook/", "/with/key/"),
         rf"[\w./-]{{8,22}}/(?P<secret>{_URL}{{21,64}})(?![\w/-])"),  # in an address: Alchemy, Infura, Feishu, IFTTT
)

_ANY_ISSUER = (
    _token("jwt", "JSON Web Token", "eyJ eyAi ewog ew0K",  # a header may have white space after its brace
           rf"{_URL}{{10,1000}}\.e[wy]{_URL}{{10,4000}}\.{_URL}{{20,1000}}"),
    _token("api-key", "API key", "sk- sk_", f"(?:[a-z0-9]{{2,10}}[-_]){{0,2}}{_ALNUM}{{30,200}}"),
)
# fmt: on

PROVIDER_RULES = (
    *_MODELS,
    *_CODE_AND_PACKAGES,
    *_CLOUDS,
    *_DATA_AND_MONITORING,
    *_MESSAGING,
    *_BUSINESS,
    *_OTHER_ISSUERS,
    *_ANY_ISSUER,
)
