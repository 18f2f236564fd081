"""Finds the secrets that their own format gives away: providers' keys, JWTs, and credentials in URLs and commands."""

import re
from base64 import b64decode
from collections.abc import Iterator

from memorist.text.secrets.spans import Kind, Span
from memorist.text.secrets.values import is_placeholder, looks_like_password, looks_random, trimmed

# Lengths are lower bounds, since providers lengthen their keys and people paste parts of them.
_API_KEYS = r"""
    sk-[\w-]{20,}                                   # OpenAI, Anthropic, OpenRouter, DeepSeek
  | [sr]k_(?:live|test|prod)_\w{10,} | whsec_[\w+/=]{20,} | sk_[a-f0-9]{32,}   # Stripe, ElevenLabs
  | (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b | ABSK[\w+/=]{60,} | LTAI\w{12,}     # AWS, Alibaba
  | AIza[\w-]{30,} | GOCSPX-[\w-]{20,}              # Google
  | [\w~.-]{3}\dQ~[\w~.-]{30,}                      # Microsoft Entra
  | SG\.[\w-]{16,}\.[\w-]{16,} | key-[a-f0-9]{32}\b | [a-f0-9]{32}-us\d\d?\b | xkeysib-[\w-]{40,}   # Mail services
  | SK[a-f0-9]{32}\b                                # Twilio
  | (?:gsk|r8|lin_api|lsv2_(?:pt|sk)|pcsk|sb_secret|rnd|tskey)_\w{24,} | re_[^\W_]{8}_[^\W_]{20,}
  | (?:xai|pplx|nvapi|tvly|tskey|PMAK|NRAK|sq0csp)-[\w-]{24,}
"""
_TOKENS = r"""
    eyJ[\w-]{8,}(?:\.[\w-]*){1,3}\.?[\w-]{8,}       # JWT and JWE
  | gh[pousr]_\w{20,} | github_pat_\w{22,} | gl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{20,}(?:\.\w+\.\w+)?
  | xox[a-z](?:\.xox[a-z])?-[\w-]{10,} | xapp-\d-[\w-]{10,}                    # Slack
  | ya29\.[\w.-]{20,}[\w-] | 1//0[\w-]{30,}         # Google OAuth
  | (?:hf|npm|do[opr]_v1|shp(?:at|ca|pa|ss)|sbp|ntn|secret|glsa|glc|sntry[su]|nfp|figd|pscale_(?:tkn|pw))_[\w-]{28,}
  | pypi-Ag[\w-]{30,} | dckr_pat_[\w-]{20,} | dapi[a-f0-9]{32}(?:-\d)? | hv[sbr]\.[\w-]{24,}
  | ops_eyJ[\w+/=]{99,} | dp\.(?:pt|st)\.[\w.-]{40,} | pat-(?:na|eu)\d-[\w-]{36}
  | ATATT3[\w=-]{30,} | sq0atp-[\w-]{22,} | (?<![+/])EAA[^\W_]{60,} | pat[^\W_]{14}\.[a-f0-9]{64}
  | (?:bot)?\d{8,10}:AA[\w-]{30,}                   # Telegram
  | [MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}         # Discord
"""
_PROVIDERS = re.compile(
    rf"(?:(?<![\w-])|(?<=\\[nt]))(?:(?P<API_KEY>{_API_KEYS})|(?P<TOKEN>{_TOKENS})"
    r"|(?P<PRIVATE_KEY>AGE-SECRET-KEY-1\w{50,}|[xyz]prv\w{100,}))",
    re.VERBOSE | re.ASCII,
)
SHORTEST_RUN = 16
"""Every provider's key has this many letters, digits, hyphens and underscores in a row."""
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{SHORTEST_RUN},}}", re.ASCII)
# The secret half of an AWS key has no prefix, and is known by its id nearby.
_AWS_KEY_ID = re.compile(r"A[KS]IA[A-Z0-9]{16}")
_AWS_SECRET = re.compile(r"(?<![\w/+.])(?![a-f\d]{40}|[a-z/]{12})[A-Za-z\d/+]{40}(?![\w/+=])")
_NAME = re.compile(r"(?:[A-Za-z][a-z]{0,14}\d{0,4}[_-]+)+[A-Za-z]?[a-z]{0,14}\d{0,4}")

_QUOTED_OR_BARE = r"""(?P<quote>["'])?(?P<secret>(?(quote)[^"'\n]{1,200}|[^\s"']{1,200}))"""
# Each pattern is tried only on a text that holds its clue, in lower case.
_IN_CONTEXT = [
    (clue, kind, re.compile(pattern, re.ASCII))
    for clue, kind, pattern in [
        ("://", Kind.PASSWORD,
         r"://[^\s:/@\[]{0,100}:(?!\d+[/?#,])(?P<secret>[^\s\"<>]{1,200}?)@(?![^\s/@,;\"]{0,99}@)[\w\[]"),
        ("://", Kind.TOKEN, r"://(?P<secret>[\w-]{24,200})@\w"),
        ("@tcp(", Kind.PASSWORD, r"\w:(?P<secret>[^\s:]{1,200})@tcp\("),
        ("jdbc:oracle", Kind.PASSWORD, r"(?:thin|oci):\w{1,99}/(?P<secret>[^\s@]{1,200})@"),
        ("hooks.slack", Kind.TOKEN, r"hooks\.slack\.com/[a-z]+/(?P<secret>[\w/]{20,})"),
        ("/webhooks/", Kind.TOKEN, r"discord(?:app)?\.com/api/webhooks/\d+/(?P<secret>[\w-]{20,})"),
        ("sig=", Kind.TOKEN, r"[?&]sig=(?P<secret>[\w%+/=-]{20,})"),
        ("signature=", Kind.TOKEN, r"(?i)[?&](?:x-amz-|x-goog-)?signature=(?P<secret>[\w%+/=-]{20,})"),
        ("authorization", Kind.TOKEN,
         r"(?i)authorization\W{1,6}(?:bearer|basic|token|bot|api-?key) +(?P<secret>[\w.~+/=:|-]{5,}[\w=])"),
        ("curl", Kind.PASSWORD, r"\s(?:-u ?|--user[ =])[\"']?[^\s:]{1,99}:(?P<secret>[^\s\"']{1,200})"),
        ("mysql", Kind.PASSWORD, rf"mysql\w{{0,9}} [^\n]{{0,150}}?(?<= )-p{_QUOTED_OR_BARE}"),
        ("sshpass", Kind.PASSWORD, rf"sshpass -p ?{_QUOTED_OR_BARE}"),
        (" login ", Kind.PASSWORD, rf"(?:docker|podman|az|oc) login [^\n]{{0,150}}?(?<= )-p {_QUOTED_OR_BARE}"),
        ("redis-cli", Kind.PASSWORD, rf"redis-cli [^\n]{{0,150}}?(?<= )-a {_QUOTED_OR_BARE}"),
        ("identified ", Kind.PASSWORD,
         r"(?:IDENTIFIED (?:WITH \w+ )?BY|identified by(?= '\S+';)) ['\"](?P<secret>[^'\"\n]{1,200})"),
    ]
]  # fmt: skip
_LOGIN = re.compile(
    r"(?i)\b(?:log ?in|credentials|creds|(?P<both>user(?:name)? ?(?:/|and|&) ?pass(?:word)?))(?: details| info)?"
    r"(?: (?:for|to)(?: \S{1,30}){1,3}?)?(?: is| are| with| as)?:? "
    r"[\w.@+-]{1,60}(?::| ?/ ?|(?(both) and |(?!)))(?P<secret>\S{4,100})"
)
_BEARER = re.compile(r"(?i)bearer +([\w.~+/=|-]{7,}[\w=])", re.ASCII)
_BASIC = re.compile(r"Basic +((?:[A-Za-z0-9+/]{4}){2,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)")
_LOGIN_CLUES = ("login", "log in", "credential", "creds", "pass")

CLUES = (*(clue for clue, _, _ in _IN_CONTEXT), *_LOGIN_CLUES, "bearer ", "basic ")


def find(text: str, lowered: str) -> Iterator[Span]:
    for word in _LONG_WORD.finditer(text):
        for match in _PROVIDERS.finditer(text, *word.span()):
            if not (is_placeholder(match[0]) or _NAME.fullmatch(match[0][:200])):
                yield Span(*match.span(), Kind[str(match.lastgroup)])
    if _AWS_KEY_ID.search(text):
        yield from (Span(*match.span(), Kind.API_KEY) for match in _AWS_SECRET.finditer(text))
    for clue, kind, pattern in _IN_CONTEXT:
        if clue in lowered:
            matches = pattern.finditer(text)
            yield from (Span(*match.span("secret"), kind) for match in matches if not is_placeholder(match["secret"]))
    if any(clue in lowered for clue in _LOGIN_CLUES):
        places = (trimmed(text, *match.span("secret")) for match in _LOGIN.finditer(text))
        yield from (Span(*place, Kind.PASSWORD) for place in places if looks_like_password(text[slice(*place)]))
    if "bearer " in lowered:
        matches = _BEARER.finditer(text)
        yield from (Span(*match.span(1), Kind.TOKEN) for match in matches if _is_bearer_token(match[1]))
    if "Basic " in text:
        matches = _BASIC.finditer(text)
        yield from (Span(*match.span(1), Kind.TOKEN) for match in matches if _is_user_and_password(match[1]))


def _is_bearer_token(value: str) -> bool:
    return looks_random(value) or (looks_like_password(value) and not value.isdigit())


def _is_user_and_password(encoded: str) -> bool:
    return re.fullmatch(rb"[ -9;-~]*:[ -~]*", b64decode(encoded)) is not None
