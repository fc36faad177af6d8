"""What counts as a secret, and text without it."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import base64
import os
import re

from ansible.module_utils.common.text.converters import to_bytes, to_native

try:
    from urllib.parse import unquote
except ImportError:
    from urllib import unquote  # type: ignore[attr-defined, no-redef, unused-ignore]

MYPY = False
if MYPY:
    from typing import Iterable, List  # noqa: F401

MASK = "********"
SECRET_NAME = re.compile(r"(?i)token$|secret|passw(or)?d|credential|signature|authorization|[_.-](key|pass|auth)$")

_USER_AND_PASSWORD = re.compile(r"://([^/\s]*|[^/\s:]*:(?!\d+/)\S*)@")
_IN_QUERY_OR_PATH = re.compile(r"[?&][^=&#\s]*=([^&#\s]+)|(?<=/)([\w-]{16,})(?=/)")
_PATH = re.compile(r"://[^/\s]+/([^?#\s'\"]+)")
_NAME = re.compile(r"([\w.,/:-]+)=(?=[^=])")
# Masking these would garble a log and protect nothing: short words, versions, compilers' switches, and paths.
_PLAIN = re.compile(
    r"(.{0,5}|[A-Za-z]{0,7}|\d+([.,]\d+)+|--[a-z_-]+|-[fmW][a-z0-9+-]+|\{source\}.*"
    r"|(-[IL])?/(usr|opt|home|mnt|media|srv|tmp|var|etc|lib|bin|data)\b[\w./:+-]*)$"
)
_LONGEST_PASSPHRASE = 160
_SHORTEST, _SHORTEST_ENCODED = 4, 8


class Secrets:
    def __init__(self, texts=()):
        # type: (Iterable[str]) -> None
        lines = {line.strip() for text in texts for line in to_native(text).splitlines()}
        # The longest first, since it may hold another.
        self.texts = sorted((line for line in lines if len(line) >= _SHORTEST), key=lambda line: (-len(line), line))

    def are_in(self, text):
        # type: (str) -> bool
        return any(secret in text for secret in self.texts)

    def hide(self, text):
        # type: (str) -> str
        for secret in self.texts:
            text = text.replace(secret, MASK)
        return text


def evident_secrets(setting):
    # type: (str) -> List[str]
    """Of a flag, a word of a command or NAME=VALUE: what its URLs hold, and a value whose name gives it away."""
    found = url_secrets(setting)
    for match in _NAME.finditer(setting):
        value = setting[match.end() :]
        if SECRET_NAME.search(match.group(1)) and not os.path.isabs(value):
            found += [value] + _echoes(value)
    return found


def _echoes(secret):
    # type: (str) -> List[str]
    """What is left of it where a tool quotes it, wraps its line or encodes it."""
    if len(secret) > _LONGEST_PASSPHRASE or "\n" in secret:  # The rest of a script, whose words are in any log.
        return []
    words = secret.split()
    pairs = [" ".join(pair) for pair in zip(words, words[1:])] if len(words) > 2 else []
    pieces = [piece for piece in re.split(r"""['"\\]""", secret) if piece != secret]
    encoded = to_native(base64.b64encode(to_bytes(secret, errors="surrogate_or_replace"))[: len(secret) // 3 * 4])
    return pairs + pieces + [encoded] * (len(encoded) >= _SHORTEST_ENCODED)


def possible_secrets(setting):
    # type: (str) -> List[str]
    """For a setting that a user gave. Once Ansible has filled a vaulted value in, nothing tells it from another."""
    if setting.startswith("--config="):
        return []
    value = _value_of(setting)
    # A tool that echoes a value may quote it, which parts it at its spaces and quotes.
    pieces = [value] + [_value_of(piece) for piece in re.split(r"[\s'\"]+", value)]
    pieces += _PATH.findall(value)
    return evident_secrets(setting) + [piece for piece in pieces if "://" not in piece and not _PLAIN.match(piece)]


def script_secrets(script):
    # type: (str) -> List[str]
    """The evident ones in a shell command, also where that is quoted inside a script."""
    words = re.split(r"""\\n|[\s;'"\\]""", re.sub(r"""=\\?['"]""", "=", script))
    return [secret for word in words if "://" in word or "=" in word for secret in evident_secrets(word) if secret]


def url_secrets(text):
    # type: (str) -> List[str]
    found = []  # type: List[str]
    for url in re.findall(r"://\S+", text):
        for login in _USER_AND_PASSWORD.findall(url):
            user, dummy, password = login.partition(":")
            found += [login, password] * bool(password) + [user] * (not _PLAIN.match(user))
        parts = ("".join(groups) for groups in _IN_QUERY_OR_PATH.findall(url[3:]))
        found += [part for part in parts if not _PLAIN.match(part)]
    return found + [unquote(secret) for secret in found]


def without_credentials(text):
    # type: (str) -> str
    return re.sub(r"://(?:[^/\s]*:\S*|[^/\s]*)@", "://", text)


def _value_of(setting):
    # type: (str) -> str
    """Of --copt=-DNAME=value, `value`."""
    name = _NAME.match(setting)
    return _value_of(setting[name.end() :]) if name else setting
