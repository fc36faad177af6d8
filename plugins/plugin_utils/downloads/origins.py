"""The places that a source can be fetched from. Each writes one unchecked file into an empty folder."""

from __future__ import annotations

import http.client
import importlib.util
import os
import re
import shutil
import socket
import ssl
import sys
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urlsplit

from ansible.module_utils.urls import ConnectionError as AnsibleUrlError
from ansible.module_utils.urls import open_url

from ...module_utils import programs
from ...module_utils.credentials import url_secrets
from .sources import Source, redact

SILENCE_TIMEOUT_S = 30

_UNRESOLVED = re.compile(r"Name or service not known|name resolution|ENOTFOUND|EAI_AGAIN|Could not resolve", re.I)
_PASSING_TROUBLE = re.compile(
    r"timed? ?out|ETIMEDOUT|ECONNRESET|reset by peer|Connection (broken|aborted)|early EOF|hung up"
    r"|(error:? |\bE)(429|5\d\d)\b|too many (429|5\d\d)",
    re.I,
)
_PIP_OPTIONS = {"-i": "index-url", "-f": "find-links"}
_ANSWER_GIT = '!printf "username=%s\\npassword=%s\\n" "$EDGEBUILD_USER" "$EDGEBUILD_PASSWORD" #'


class OriginError(Exception):
    """Why an origin did not deliver, and whether asking again could help."""

    def __init__(self, reason: str, transient: bool = False) -> None:
        super().__init__(redact(reason))
        self.transient = transient


@dataclass(frozen=True)
class Origin:
    label: str
    fetch: Callable[[Path], Path]


def origins_of(source: Source, mirror: str = "") -> list[Origin]:
    """Nearest first."""
    origins = [_mirror_origin(mirror, source.name)] if mirror else []
    if source.path:
        origins.append(Origin(f"path {source.path}", partial(_from_file, source.path)))
    if source.pypi:
        origins.append(Origin(f"pypi {source.pypi}", partial(_from_pypi, source)))
    if source.npm:
        origins.append(Origin(f"npm {source.npm}", partial(_from_npm, source)))
    origins += [Origin(f"url {redact(url)}", partial(_from_url, url)) for url in source.url]
    if source.git:
        origins.append(Origin(f"git {redact(source.git)}", partial(_from_git, source)))
    return origins


def proxy_environment(proxy: str, exceptions: str) -> dict[str, str]:
    """Some programs read only the lower-case names, and others only the upper-case ones."""
    settings = {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": exceptions or "localhost"} if proxy else {}
    return {**settings, **{name.upper(): value for name, value in settings.items()}}


def _mirror_origin(mirror: str, name: str) -> Origin:
    label = f"mirror {redact(mirror)}"
    if "://" not in mirror:
        return Origin(label, partial(_from_file, os.path.join(mirror, name)))
    folder, separator, query = mirror.partition("?")
    return Origin(label, partial(_from_url, f"{folder.rstrip('/')}/{quote(name)}{separator}{query}"))


def _from_file(path: str, folder: Path) -> Path:
    try:
        return Path(shutil.copyfile(os.path.expanduser(path), folder / "file"))
    except OSError as error:
        raise OriginError(error.strerror or str(error)) from None


def _from_url(url: str, folder: Path) -> Path:
    address, user, password = _split_credentials(url)
    target = folder / "file"
    try:
        response = open_url(
            address,
            url_username=user,
            url_password=password,
            force_basic_auth=bool(user),
            unredirected_headers=["Authorization"],
            decompress=False,
            timeout=SILENCE_TIMEOUT_S,
        )
        with response, target.open("wb") as stream:
            shutil.copyfileobj(response, stream)
            if getattr(response, "length", None):
                raise OriginError("the connection closed before the end of the file", transient=True)
    except HTTPError as error:
        raise OriginError(f"HTTP {error.code} {error.reason}", error.code in (408, 429) or error.code >= 500) from None
    except (OSError, http.client.HTTPException, AnsibleUrlError, ValueError) as error:
        raise _network_error(error.reason if isinstance(error, URLError) else error) from None
    return target


def _split_credentials(url: str) -> tuple[str, str | None, str | None]:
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


def _network_error(cause: object) -> OriginError:
    if isinstance(cause, socket.gaierror):
        return OriginError("the host name does not resolve")
    dropped = isinstance(cause, ConnectionError | TimeoutError | http.client.HTTPException | ssl.SSLEOFError)
    return OriginError(str(cause) or type(cause).__name__, transient=dropped)


def _from_pypi(source: Source, folder: Path) -> Path:
    if not importlib.util.find_spec("pip"):
        raise OriginError("pip is not installed beside Ansible")
    # Given the hash, pip picks that very file, and checks a source archive before running any of it.
    (folder / "requirement").write_text(f"{source.pypi} --hash=sha256:{source.sha256}\n")
    options = ["--no-deps", "--no-input", "--disable-pip-version-check", "--retries=1", "--progress-bar=off"]
    files = [f"--requirement={folder / 'requirement'}", f"--dest={folder / 'got'}"]
    arguments, variables = _urls_as_variables(source.pip_args)
    _run([sys.executable, "-m", "pip", "download", *options, *files, *arguments], variables=variables)
    return _only_file(folder / "got")


def _urls_as_variables(pip_args: tuple[str, ...]) -> tuple[list[str], dict[str, str]]:
    """Anybody may read a command line. pip takes each option from the environment too."""
    arguments: list[str] = []
    variables: dict[str, str] = {}
    for word in pip_args:
        if not url_secrets(word) or not (arguments or word.startswith("--")):
            arguments.append(word)
            continue
        option, url = word.split("=", 1) if re.match(r"--[\w-]+=", word) else (arguments.pop(), word)
        name = "PIP_" + _PIP_OPTIONS.get(option, option[2:]).replace("-", "_").upper()
        variables[name] = f"{variables.get(name, '')} {url}".strip()
    return arguments, variables


def _from_npm(source: Source, folder: Path) -> Path:
    _run(["npm", "pack", "--ignore-scripts", "--fetch-retries=0", "--loglevel=error", source.npm], cwd=folder)
    package = _only_file(folder)
    if not source.member:
        return package
    try:
        with tarfile.open(package) as archive, (folder / "member").open("wb") as stream:
            member = archive.extractfile(source.member)
            if member is None:
                raise KeyError(source.member)
            shutil.copyfileobj(member, stream)
    except KeyError:
        raise OriginError(f"the package holds no file {source.member}") from None
    return folder / "member"


def _from_git(source: Source, folder: Path) -> Path:
    repository = folder / "repository"
    git = ["git", f"--git-dir={repository}", "-c", "core.autocrlf=false", "-c", "tar.umask=022"]
    git += ["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=600"]
    remote, login = os.path.expanduser(source.git), {}
    if re.match(r"https?://[^/]*@", remote) and url_secrets(remote):
        # git would pass a password in the URL on to its helpers' command lines.
        remote, user, password = _split_credentials(remote)
        login = {"EDGEBUILD_USER": user or "", "EDGEBUILD_PASSWORD": password or ""}
        # With a name alone, the user's own helpers may know the password. Failing that, the name is a token.
        git += ["-c", "credential.helper="] * bool(password) + ["-c", f"credential.helper={_ANSWER_GIT}"]
    _run(["git", "init", "--quiet", "--bare", "--template=", str(repository)])
    try:
        _run([*git, "fetch", "--quiet", "--depth=1", "--", remote, source.commit], variables=login)
    except OriginError as error:
        if not re.search("unadvertised|not our ref|shallow", str(error)):
            raise
        _run([*git, "fetch", "--quiet", "--", remote, "+refs/*:refs/fetched/*"], variables=login)
    # The tar must hold what a checkout would, whatever the project leaves out of its releases.
    (repository / "info").mkdir(exist_ok=True)
    (repository / "info" / "attributes").write_text("* -export-ignore -export-subst -filter\n")
    target = folder / ("file.tar.gz" if source.name.endswith("gz") else "file.tar")
    _run([*git, "archive", f"--prefix={source.commit}/", f"--output={target}", source.commit])
    return target


def _only_file(folder: Path) -> Path:
    files = list(folder.glob("*"))
    if len(files) != 1:
        raise OriginError(f"the client saved {len(files)} files instead of one")
    return files[0]


def _run(argv: list[str], cwd: Path | None = None, variables: dict[str, str] | None = None) -> None:
    """Tells what kind of failure it was from all that the client said, and shows that only without its secrets."""
    if not shutil.which(argv[0]):
        raise OriginError(f"{argv[0]} is not installed on the controller")
    variables = {**(variables or {}), "GIT_TERMINAL_PROMPT": "0", "LANGUAGE": "en"}
    ending = programs.attempt(argv, str(cwd) if cwd else None, variables)
    if not ending.status:
        return
    errors = ending.errors.encode(errors="replace").decode()
    if _UNRESOLVED.search(errors):
        raise OriginError("the host name does not resolve")
    reason = " ".join(redact(errors).split())[:600] or f"exit status {ending.status}"
    raise OriginError(reason, transient=bool(_PASSING_TROUBLE.search(errors)))
