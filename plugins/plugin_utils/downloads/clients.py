"""What the origins share: how a client program is run, and how a failure is told without its secrets."""

from __future__ import annotations

import re
import shutil
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from ...module_utils import programs
from .sources import redact

_UNRESOLVED = re.compile(r"Name or service not known|name resolution|ENOTFOUND|EAI_AGAIN|Could not resolve", re.I)
_PASSING_TROUBLE = re.compile(
    r"timed? ?out|ETIMEDOUT|ECONNRESET|reset by peer|Connection (broken|aborted)|early EOF|hung up"
    r"|(error:? |\bE)(429|5\d\d)\b|too many (429|5\d\d)",
    re.I,
)


class OriginError(Exception):
    """Why an origin did not deliver, and whether asking again could help."""

    def __init__(self, reason: str, transient: bool = False) -> None:
        super().__init__(redact(reason))
        self.transient = transient


def split_credentials(url: str) -> tuple[str, str | None, str | None]:
    try:
        parts = urlsplit(url)
        dummy = parts.port
    except ValueError:
        # The library's message would quote the port, which is part of the password when that has a bare slash.
        raise OriginError("not a valid URL; percent-encode any special character in its password") from None
    if parts.scheme not in ("http", "https", "ftp", "file"):
        raise OriginError("not an http, https, ftp or file URL")
    address = parts._replace(
        netloc=parts.netloc.rpartition("@")[2],
        path=quote(parts.path, safe="/%:@!$&'()*+,;=~"),
        query=quote(parts.query, safe="/%:@!$&'()*+,;=~?"),
    ).geturl()
    return (
        (address, unquote(parts.username), unquote(parts.password or "")) if parts.username else (address, None, None)
    )


def run(argv: list[str], cwd: Path | None = None, variables: dict[str, str] | None = None) -> str:
    """Tells what kind of failure it was from all that the client said, and shows that only without its secrets."""
    if not shutil.which(argv[0]):
        raise OriginError(f"{argv[0]} is not installed on the controller")
    variables = {**(variables or {}), "GIT_TERMINAL_PROMPT": "0", "LANGUAGE": "en"}
    ending = programs.attempt(argv, str(cwd) if cwd else None, variables)
    if not ending.status:
        return str(ending.output)
    errors = ending.errors.encode(errors="replace").decode()
    if _UNRESOLVED.search(errors):
        raise OriginError("the host name does not resolve")
    reason = " ".join(redact(errors).split())[:600] or f"exit status {ending.status}"
    raise OriginError(reason, transient=bool(_PASSING_TROUBLE.search(errors)))
