"""A package index on loopback, of tiny packages, that can ask for a login."""

import base64
import io
import tarfile
import threading
import zipfile
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

# A build backend that hands over the wheel that lies beside it.
_BACKEND = """
import glob, shutil
def build_wheel(folder, config_settings=None, metadata_directory=None):
    {check}
    shutil.copy(glob.glob("*.whl")[0], folder)
    return glob.glob("*.whl")[0]
"""


def wheel(folder, name, version, requires=(), python=">=2"):
    path, info = Path(folder, f"{name}-{version}-py2.py3-none-any.whl"), f"{name}-{version}.dist-info"
    path.parent.mkdir(parents=True, exist_ok=True)
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", f"Requires-Python: {python}"]
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{name}.py", f"version = {version!r}\n")
        archive.writestr(f"{info}/METADATA", "\n".join(metadata + [f"Requires-Dist: {one}" for one in requires]))
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")
    return path


def project(folder, name, version, built_with=(), check="pass"):
    """A source tree, whose build fails if the statement `check` does."""
    wheel(folder, name, version)
    Path(folder, "backend.py").write_text(_BACKEND.format(check=check))
    system = f'requires = {list(built_with)}\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    Path(folder, "pyproject.toml").write_text(f"[build-system]\n{system}")
    return folder


def source_archive(folder, name, version, **how):
    tree = project(Path(folder, f".{name}-{version}"), name, version, **how)
    with tarfile.open(Path(folder, f"{name}-{version}.tar.gz"), "w:gz") as archive:
        archive.add(tree, f"{name}-{version}")


def _command_lines():
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            yield path.read_bytes().replace(b"\0", b" ").decode(errors="replace")


@contextmanager
def serving(folder, login):
    """`processes` has what `ps` would have shown during any request."""
    processes = set()

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            processes.update(_command_lines())
            if self.headers["Authorization"] == "Basic " + base64.b64encode(login.encode()).decode():
                return super().send_head()
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="packages"')
            self.end_headers()
            return io.BytesIO()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield SimpleNamespace(address=f"127.0.0.1:{server.server_port}", processes=processes)
        finally:
            server.shutdown()
