"""Fetching into the controller's cache, from loopback servers, files and local git repositories."""

import base64
import hashlib
import http.server
import os
import socket
import subprocess
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.errors import FleetError
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.downloads.download_cache import DownloadCache
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.downloads.sources import parse_source, redact

CONTENT = b"a real file\n" * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(http.server.BaseHTTPRequestHandler):
    """Gives the answers in `server.script`, one for each request, and the file after that."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers.get("Authorization")))
        answer = self.server.script.pop(0) if self.server.script else CONTENT
        if isinstance(answer, int):
            self.send_error(answer)
            return
        body = {"redirect": b"", "cut": CONTENT[:100]}.get(answer, answer)
        self.send_response(302 if answer == "redirect" else 200)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", str(len(CONTENT if answer == "cut" else body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.script = [], []
        server.address = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.address}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def cache(tmp_path):
    return DownloadCache(str(tmp_path / "cache é"), retry_pauses_s=(0, 0))


def source(**origins):
    return parse_source({"name": "a file.bin", "sha256": SHA256, **origins})


def failure(cache, wanted, mirror=""):
    with pytest.raises(FleetError) as raised:
        cache.fetch(wanted, mirror)
    return raised.value.as_result()


def test_ten_at_once_fetch_once(server, cache):
    with ThreadPoolExecutor(10) as pool:
        results = list(pool.map(cache.fetch, [source(url=f"{server.url}/f")] * 10))
    assert [fetched for _, fetched in results].count(True) == len(server.requests) == 1
    assert {entry.read_bytes() for entry, _ in results} == {CONTENT}


def test_damaged_entry_is_fetched_again(server, cache):
    wanted = source(url=f"{server.url}/f")
    entry, _ = cache.fetch(wanted)
    entry.write_bytes(CONTENT[:-1])
    assert cache.find(wanted) is None
    assert cache.fetch(wanted) == (entry, True)
    assert entry.read_bytes() == CONTENT


def test_server_error_and_cut_connection_are_retried(server, cache):
    server.script = [503, "cut"]
    assert cache.fetch(source(url=f"{server.url}/f"))[0].read_bytes() == CONTENT


def test_failure_lists_each_origin_in_order_and_keeps_nothing(server, cache, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    server.script = [404, b"another file", 500, 500, 500]
    wanted = source(url=[f"{server.url}/wrong", f"{server.url}/down"], path=str(tmp_path / "absent"), npm="a@1.0.0")
    mirror, path, npm, wrong, down = failure(cache, wanted, f"{server.url}/mirror/")["origins"]
    assert mirror == f"mirror {server.url}/mirror/: HTTP 404 Not Found"
    assert path.endswith("absent: No such file or directory")
    assert npm == "npm a@1.0.0: npm is not installed on the controller"
    assert hashlib.sha256(b"another file").hexdigest() in wrong
    assert "HTTP 500" in down
    assert [path for path, _ in server.requests] == ["/mirror/a%20file.bin", "/wrong", "/down", "/down", "/down"]
    assert [path.suffix for path in tmp_path.glob("cache*/*/*")] == [".lock"]


def test_mirror_folder_comes_first(server, cache, tmp_path):
    (tmp_path / "a file.bin").write_bytes(CONTENT)
    assert cache.fetch(source(url=f"{server.url}/f"), str(tmp_path))[0].read_bytes() == CONTENT
    assert server.requests == []


def test_name_that_does_not_resolve_is_tried_once(server, cache, monkeypatch):
    asked = []

    def resolve_nothing(name, *_):
        asked.append(name)
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", resolve_nothing)
    assert "does not resolve" in failure(cache, source(url="http://files.invalid/f"))["msg"]
    assert asked == ["files.invalid"]


def test_proxy_is_used(server, cache, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    cache.fetch(source(url=f"{server.url}/f"))
    # Only a proxy is asked for a whole URL.
    assert server.requests == [(f"{server.url}/f", None)]


def test_credentials_reach_the_server_but_not_a_redirect(server, cache):
    server.script = ["redirect"]
    cache.fetch(source(url=f"http://me:s%40cret@{server.address}/f"))
    assert server.requests == [("/f", "Basic " + base64.b64encode(b"me:s@cret").decode()), ("/elsewhere", None)]


@pytest.mark.parametrize("url", ["http://me:secret@{}/f", "http://secret@{}/f", "http://{}/f?token=secret"])
def test_no_credential_in_a_failure(server, cache, url):
    server.script = [403, 403]
    url = url.format(server.address)
    result = failure(cache, source(url=url), mirror=url)
    assert "HTTP 403" in result["msg"]
    assert "secret" not in str(result)


def test_password_with_a_bare_slash_is_explained_and_hidden(server, cache):
    result = failure(cache, source(url=f"http://me:secret/more@{server.address}/f"))
    assert "percent-encode" in result["msg"]
    assert "secret" not in str(result)


def test_redaction_keeps_the_rest_of_a_url():
    assert redact("see https://host/@scope/a, then") == "see https://host/@scope/a, then"


def test_unwritable_cache_names_its_variable(tmp_path):
    (tmp_path / "file").write_bytes(CONTENT)
    result = failure(DownloadCache(str(tmp_path / "file")), source(path=str(tmp_path / "file")))
    assert "build_download_cache" in result["remedy"]


def test_pypi_origin_runs_pip_with_its_arguments(cache, tmp_path):
    wheel = tmp_path / "tiny-1.0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n")
        archive.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    checksum = hashlib.sha256(wheel.read_bytes()).hexdigest()
    wanted = source(sha256=checksum, pypi="tiny==1.0", pip_args=["--no-index", f"--find-links={tmp_path}"])
    assert cache.fetch(wanted)[0].read_bytes() == wheel.read_bytes()


@pytest.fixture
def repository(tmp_path):
    """Its path and its two commits."""
    folder = tmp_path / "a repository"
    git = ["git", "-C", str(folder), "-c", "user.name=t", "-c", "user.email=t@example.org"]
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    (folder / ".gitattributes").write_text("kept export-ignore\n")
    commits = []
    for text in ("first", "second"):
        (folder / "kept").write_text(text)
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "--quiet", "-m", text], check=True)
        commits.append(subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip())
    return str(folder), commits


@pytest.mark.parametrize("protocol", ["0", "2"], ids=["old server", "new server"])
@pytest.mark.parametrize("name", ["src.tar", "src.tar.gz"])
def test_git_gives_the_whole_pinned_commit(cache, repository, monkeypatch, protocol, name):
    monkeypatch.setenv("GIT_CONFIG_PARAMETERS", f"'protocol.version={protocol}'")
    path, (first, _) = repository
    wanted = parse_source({"name": name, "git": path, "commit": first})
    entry, _ = cache.fetch(wanted)
    with tarfile.open(entry, "r:gz" if name.endswith("gz") else "r:") as archive:
        assert archive.extractfile(f"{first}/kept").read() == b"first"
    assert cache.fetch(wanted) == (entry, False)


@pytest.mark.parametrize("damaged", ["archive", "note"])
@pytest.mark.parametrize("content", [b"", b"\xff\0/..", b"0" * 64])
def test_a_commit_whose_files_in_the_cache_are_damaged_is_fetched_again(cache, repository, damaged, content):
    wanted = parse_source({"name": "src.tar", "git": repository[0], "commit": repository[1][0]})
    entry, _ = cache.fetch(wanted)
    whole = entry.read_bytes()
    (entry if damaged == "archive" else next(entry.parent.glob("*.sha256"))).write_bytes(content)
    assert cache.fetch(wanted) == (entry, True)
    assert entry.read_bytes() == whole


def test_mirror_of_a_commit_must_be_that_commit_and_whole(cache, repository, tmp_path):
    path, (first, second) = repository
    tar = DownloadCache(str(tmp_path / "other")).fetch(parse_source({"git": path, "commit": first}))[0].read_bytes()
    gone = {"name": "src.tar.gz", "git": str(tmp_path / "gone")}
    for content, commit in [(tar, second), (tar[: len(tar) // 2], first)]:
        (tmp_path / "src.tar.gz").write_bytes(content)
        assert "not a complete" in failure(cache, parse_source({**gone, "commit": commit}), str(tmp_path))["msg"]
    (tmp_path / "src.tar.gz").write_bytes(tar)
    assert cache.fetch(parse_source({**gone, "commit": first}), str(tmp_path))[0].read_bytes() == tar


def test_source_as_people_write_it():
    parsed = parse_source({"url": " https://h/a,b%20c.zip?x=1 ", "sha256": f"SHA256:{SHA256.upper()}", "path": None})
    assert parsed.as_options() == {"name": "a,b c.zip", "sha256": SHA256, "url": ["https://h/a,b%20c.zip?x=1"]}


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("https://h/f", "not a mapping"),
        ({"url": "https://h/f"}, "has no sha256"),
        ({"url": "https://h/f", "git": "r", "commit": "a" * 40}, "has no sha256"),
        ({"url": "https://h/f", "sha256": "abc"}, "64 hex digits"),
        ({"url": "https://h/f", "sha256": SHA256, "name": "../f"}, "without a folder"),
        ({"url": "https://h/f", "checksum": SHA256}, "checksum"),
        ({"name": "f", "sha256": SHA256}, "where the file is"),
        ({"git": "r", "commit": "v1.15.0"}, "full commit id"),
        ({"git": "r"}, "only one of git and commit"),
        ({"pypi": "six", "sha256": SHA256}, "six==1.16.0"),
        ({"pypi": "six==1.16.0", "sha256": SHA256}, "has no name"),
    ],
)
def test_bad_source_is_explained_under_its_variable(given, complaint):
    with pytest.raises(FleetError, match="^my_source") as raised:
        parse_source(given, "my_source")
    assert complaint in raised.value.as_result()["msg"]
