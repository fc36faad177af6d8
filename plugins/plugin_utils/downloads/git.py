"""What is asked of a git repository: the commit of a ref, and a commit's files with those of its submodules."""

from __future__ import annotations

import gzip
import os
import posixpath
import re
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ...module_utils.credentials import url_secrets
from .clients import OriginError, run, split_credentials
from .sources import Source, redact

_SETTINGS = ("core.autocrlf=false", "tar.umask=022", "http.lowSpeedLimit=1", "http.lowSpeedTime=600")
_ANSWER_GIT = '!printf "username=%s\\npassword=%s\\n" "$EDGEBUILD_USER" "$EDGEBUILD_PASSWORD" #'


class _Remote:
    def __init__(self, url: str, *options: str) -> None:
        self.url, self._login, settings = os.path.expanduser(url), {}, list(_SETTINGS)
        if re.match(r"https?://[^/]*@", url) and url_secrets(url):
            # git would pass a password in the URL on to its helpers' command lines.
            self.url, user, password = split_credentials(url)
            self._login = {"EDGEBUILD_USER": user or "", "EDGEBUILD_PASSWORD": password or ""}
            # With a name alone, the user's own helpers may know the password. Failing that, the name is a token.
            settings += ["credential.helper="] * bool(password) + [f"credential.helper={_ANSWER_GIT}"]
        self._git = ["git", *options, *(word for setting in settings for word in ("-c", setting))]

    def git(self, *arguments: str) -> str:
        return run([*self._git, *arguments], variables=self._login)


def commit_at(url: str, ref: str) -> str:
    remote = _Remote(url)
    names = [f"{folder}{ref}{end}" for folder in ("", "refs/", "refs/tags/", "refs/heads/") for end in ("^{}", "")]
    listed = dict(line.split()[::-1] for line in remote.git("ls-remote", "--", remote.url, *names).splitlines())
    if not (found := [listed[name] for name in names if name in listed]):
        raise OriginError("it has no such branch or tag. A commit needs all 40 digits of its id")
    if listed.get(f"refs/heads/{ref}", found[0]) != found[0] and f"refs/tags/{ref}" in listed:
        raise OriginError(f"a branch and a tag have that name. Write refs/heads/{ref} or refs/tags/{ref}")
    return found[0]


def archive(source: Source, folder: Path) -> Path:
    target = folder / ("file.tar.gz" if source.name.endswith("gz") else "file.tar")
    remote = _fetched(source.git, source.commit, folder)
    inner = list(_submodules(remote, source.git, source.commit, folder)) if source.is_with_submodules else []
    remote.git(
        "archive", f"--prefix={source.commit}/", f"--output={folder / 'top.tar' if inner else target}", source.commit
    )
    if inner:
        _join(folder / "top.tar", inner, source.commit, target)
    return target


def lacks_submodules(path: Path) -> bool:
    """`git archive` leaves an empty folder for each."""
    with tarfile.open(path) as tar:
        names = {name.partition("/")[2]: name for name in tar.getnames()}
        stream = tar.extractfile(names[".gitmodules"]) if ".gitmodules" in names else None
        text = stream.read().decode(errors="replace") if stream else ""
    folders = set(re.findall(r"(?m)^\s*path\s*=\s*(.*\S)", text)).intersection(names)
    return bool(folders) and not folders.intersection(map(posixpath.dirname, names))


def _fetched(url: str, commit: str, folder: Path) -> _Remote:
    repository = Path(tempfile.mkdtemp(dir=folder))
    remote = _Remote(url, f"--git-dir={repository}")
    run(["git", "init", "--quiet", "--bare", "--template=", str(repository)])
    try:
        remote.git("fetch", "--quiet", "--depth=1", "--", remote.url, commit)
    except OriginError as error:
        if not re.search("unadvertised|not our ref|shallow", str(error)):
            raise
        remote.git("fetch", "--quiet", "--", remote.url, "+refs/*:refs/fetched/*")
    # The tar must hold what a checkout would, whatever the project leaves out of its releases.
    (repository / "info").mkdir(exist_ok=True)
    (repository / "info" / "attributes").write_text("* -export-ignore -export-subst -filter\n")
    return remote


def _submodules(remote: _Remote, url: str, commit: str, folder: Path) -> Iterator[tuple[str, _Remote, str]]:
    """Each one's path, repository and commit, at any depth."""
    entries = [entry.split(None, 3) for entry in remote.git("ls-tree", "-rz", commit).split("\0") if entry]
    links = {path: pinned for dummy, kind, pinned, path in entries if kind == "commit"}
    if not (links and any(entry[3] == ".gitmodules" for entry in entries)):
        return
    lines = remote.git("config", "-z", "--list", f"--blob={commit}:.gitmodules").split("\0")
    settings = dict(line.partition("\n")[::2] for line in lines)
    for name in [key.removesuffix("path") for key, path in settings.items() if key.endswith(".path") and path in links]:
        if settings.get(f"{name}update") == "none":
            continue
        path, own_url = settings[f"{name}path"], _url_of(settings.get(f"{name}url", ""), url)
        try:
            own = _fetched(own_url, links[path], folder)
        except OriginError as error:
            raise OriginError(f"its submodule {path}, at {redact(own_url)}: {error}", error.transient) from None
        yield path, own, links[path]
        yield from ((f"{path}/{below}", *rest) for below, *rest in _submodules(own, own_url, links[path], folder))  # type: ignore[misc]


def _url_of(given: str, parent: str) -> str:
    """A repository from elsewhere may not name the controller's own files."""
    if given.startswith(("./", "../")):
        start, path = re.fullmatch(r"(\w+://[^/]*/|[^/]*:|)(.*)", parent).groups()  # type: ignore[union-attr]
        return start + posixpath.normpath(posixpath.join(path, given))
    if not _is_remote(given) and (_is_remote(parent) or "::" in given):
        raise OriginError(f"it names the submodule {redact(given)}, which is not on a server")
    return given


def _is_remote(url: str) -> bool:
    return bool(re.match(r"(https?|ssh|git)://|[\w.@-]+:(?!:|//)", url))


def _join(top: Path, inner: list[tuple[str, _Remote, str]], commit: str, target: Path) -> None:
    """The same commit always gives the same file."""
    part = top.with_name("part.tar")
    with tarfile.open(top, "a") as whole:
        for path, remote, pinned in inner:
            remote.git("archive", f"--prefix={commit}/{path}/", f"--output={part}", pinned)
            with tarfile.open(part) as tar:
                for member in tar:
                    member.pax_headers = {}
                    whole.addfile(member, tar.extractfile(member) if member.isreg() else None)
    if target.suffix != ".gz":
        top.replace(target)
        return
    with top.open("rb") as plain, target.open("wb") as file, gzip.GzipFile("", "wb", 6, file, 0) as packed:
        shutil.copyfileobj(plain, packed)
