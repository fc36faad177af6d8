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
from urllib.parse import quote

from ansible.module_utils.urls import ConnectionError as AnsibleUrlError
from ansible.module_utils.urls import open_url

from ...module_utils.credentials import url_secrets
from . import git
from .clients import OriginError, run, split_credentials
from .sources import Source, redact

SILENCE_TIMEOUT_S = 30

_PIP_OPTIONS = {"-i": "index-url", "-f": "find-links"}


@dataclass(frozen=True)
class Origin:
    label: str
    fetch: Callable[[Path], Path]
    is_git: bool = False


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
        origins.append(Origin(f"git {redact(source.git)}", partial(git.archive, source), is_git=True))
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
    address, user, password = split_credentials(url)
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
    arguments, variables = urls_as_variables(source.pip_args)
    run([sys.executable, "-m", "pip", "download", *options, *files, *arguments], variables=variables)
    return _only_file(folder / "got")


def urls_as_variables(pip_args: tuple[str, ...]) -> tuple[list[str], dict[str, str]]:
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
    run(["npm", "pack", "--ignore-scripts", "--fetch-retries=0", "--loglevel=error", source.npm], cwd=folder)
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


def _only_file(folder: Path) -> Path:
    files = list(folder.glob("*"))
    if len(files) != 1:
        raise OriginError(f"the client saved {len(files)} files instead of one")
    return files[0]
