"""A remote cache and executor, in the flags of each Bazel version."""

from __future__ import absolute_import, division, print_function

import re
import socket

from ...credentials import evident_secrets
from ...errors import FleetError

try:
    from urllib.parse import urlsplit
except ImportError:
    from urlparse import urlsplit  # type: ignore[no-redef, import-not-found, unused-ignore]

MYPY = False
if MYPY:
    from typing import Dict, List, Optional, Tuple  # noqa: F401

    from ...credentials import Secrets  # noqa: F401

_PORTS = {"http": 80, "https": 443, "grpc": 80, "grpcs": 443}
_SCHEMES = {"remote_cache": sorted(_PORTS), "remote_executor": ["grpc", "grpcs"]}
# Before it, a cache took a spawn strategy of its own, and no password.
FIRST_VERSION = (0, 14)
_PATIENCE_S = 20


def check_url(option, url):
    # type: (str, Optional[str]) -> None
    """The message must not quote the URL, which may hold a password."""
    try:
        valid = not url or (urlsplit(url).scheme in _SCHEMES[option] and all(_address(url)))
    except ValueError:
        valid = False
    if not valid:
        raise FleetError("%s is not a URL that starts with %s://." % (option, ":// or ".join(_SCHEMES[option])))


def answers(url):
    # type: (str) -> bool
    """Bazel would wait for a dead host anew in every action."""
    try:
        socket.create_connection(_address(url), _PATIENCE_S / 4).close()
    except EnvironmentError:
        return False
    return True


def remote_flags(version, option, url):
    # type: (Tuple[int, ...], str, str) -> List[str]
    scheme, dummy, rest = url.partition("://")
    if scheme.startswith("http"):
        flags = [
            "--%s=%s" % ("remote_http_cache" if version < (1,) else option, url),
            "--remote_timeout=%d" % _PATIENCE_S,
        ]
    elif version < (0, 26):
        flags = ["--%s=%s" % (option, rest)] + ["--tls_enabled"] * (scheme == "grpcs")
    else:
        flags = ["--%s=%s" % (option, url)]
    # From Bazel 7, outputs that were left in the cache are lost when it goes down or is pruned.
    return flags + ["--remote_local_fallback"] + ["--remote_download_outputs=all"] * (version >= (7,))


def would_store_a_secret(flags, environment, secrets):
    # type: (List[str], Dict[str, str], Secrets) -> bool
    """With each result, Bazel stores the action's whole command and environment."""
    # A flag's value may be the next word.
    text = "\0".join(flags)
    variables = re.findall(r"--(?:host_)?action_env[=\0]([^\0]+)", text)
    options = re.findall(r"--(?:\w+opt|define)[=\0]([^\0]+)", text)
    return any(secrets.are_in(environment.get(one, one)) for one in variables) or any(map(evident_secrets, options))


def _address(url):
    # type: (str) -> Tuple[str, int]
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or _PORTS[parts.scheme]
