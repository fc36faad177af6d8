"""Takes out of a text what tells whose machines it is about. Pure."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Mapping

from ...module_utils.credentials import MASK, Secrets, script_secrets, without_credentials

# A bug report needs to say which of these did not answer.
_PUBLIC = re.compile(
    r"([\w-]+\.)*(github\.com|githubusercontent\.com|gitlab\.com|bitbucket\.org|pypi\.org|pythonhosted\.org|bazel\.build"
    r"|tensorflow\.org|googleapis\.com|googlesource\.com|nvidia\.com|debian\.org|ubuntu\.com|sourceforge\.net|gnu\.org)"
)
_URL = re.compile(r"\b([a-z][\w+]*://)([^/\s'\"<>)\]:]+|\[[\w:.%]+\])([^\s'\"<>)\]]*)")
_LOGIN_AT_HOST = re.compile(r"[\w.+-]+@[a-zA-Z][\w-]*(?:(?:\.[\w-]+)+(?::[\w./~-]+)?|:[\w./~-]+)")
_NAMED_HOST = re.compile(
    r"(?i)(?:(?:resolve|unknown|to|for) (?:host(?:name)?|proxy):? |host=|UnknownHostException: )['\"]?([\w.-]+)"
)
_DOMAIN = re.compile(
    r"(?<![\w./-])(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|local|lan|internal|corp|home|example)(?![\w.-]*\w)"
)
_NUMBERS = re.compile(
    r"(?<![\w.-])(?<!Ninja |cuDNN |rsion )(?<!==)(?:\d{1,3}\.){3}\d{1,3}(?![\w-]|\.\d)"
    r"|(?<![\w:])(?:[0-9a-fA-F]{0,4}:){2,7}[0-9a-fA-F]{1,4}(?![\w:])"
)
_TOKEN = re.compile(
    r"(?i)(authorization: *|\bbearer +|(?:password|passphrase|secret|token)['\"]?: +)(?!\*)(?:\w+ )?\S*[^\sa-z]\S*"
    r"|\b(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|hf_|pypi-|eyJ)[\w.-]{16,}|\bAKIA\w{16}"
)
_HARDWARE = re.compile(r"\b(?:[0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}\b")
_BEFORE, _AFTER = r"(?<![^\W_])", r"(?![^\W_])"
_HOME = re.compile(r"(?<![\w.])/(?:(?:home|Users|media|run/media)/[^/\s'\":]+|root\b)")


def anonymous(text: str, stand_ins: Mapping[str, str]) -> str:
    """`stand_ins` has what is known to be private, such as a host's name or a folder, and what to say instead."""
    text = Secrets(script_secrets(text)).hide(without_credentials(text))
    text = _TOKEN.sub(lambda found: (found[1] or "") + MASK, text)
    hosts = [url[2] for url in _URL.finditer(text) if url[1] != "file://"] + _NAMED_HOST.findall(text)
    known = {**{host.rstrip("."): "HOST" for host in hosts if not _PUBLIC.fullmatch(host.rstrip("."))}, **stand_ins}
    text = _URL.sub(_public_part, text)
    text = _LOGIN_AT_HOST.sub("ADDRESS", text)
    if names := sorted(filter(None, known), key=len, reverse=True):
        whole = "|".join(_BEFORE * name[0].isalnum() + re.escape(name) + _AFTER for name in names)
        text = re.sub(whole, lambda found: known[found[0]], text)
    text = _DOMAIN.sub(lambda found: found[0] if _PUBLIC.fullmatch(found[0]) else "HOST", text)
    text = _NUMBERS.sub(
        lambda found: "ADDRESS" if _is_an_address(found[0]) else found[0], _HARDWARE.sub("ADDRESS", text)
    )
    return _HOME.sub("~", text)


def _public_part(url: re.Match[str]) -> str:
    """A private server's path may name people too."""
    if url[1] == "file://":
        return url[0]
    path = url[3].partition("?")[0]
    return (
        url[1] + url[2] + path
        if _PUBLIC.fullmatch(url[2])
        else f"{url[1]}HOST/.../{path.rpartition('/')[2] * ('/' in path)}"
    )


def _is_an_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return any(map(str.isdigit, text))
