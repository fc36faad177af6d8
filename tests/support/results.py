"""Trees as a build leaves them, and results in the manifest's format 1."""

import io
import os
import shutil
import tarfile
import zipfile

import lab

# A store and an install, made by the code that wrote that format.
EARLIER = lab.REPOSITORY / "tests/earlier_results"
WHOLE, LACKING, VERSION = "whole-5261c5b89cd845e0", "lacking-f52aa2395e88a534", "a9b1368721d4"


def earlier(folder):
    return shutil.copytree(EARLIER, folder / "earlier", symlinks=True)


def make(root, files):
    """A text is a file's content, or with "-> " a link's; a pair has the mode too; None is a folder."""
    for name, content in files.items():
        (path := root / name).parent.mkdir(parents=True, exist_ok=True)
        content, mode = content if isinstance(content, tuple) else (content, 0o644)
        if content is None:
            path.mkdir()
        elif isinstance(content, str) and content.startswith("-> "):
            path.symlink_to(content[3:])
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            path.chmod(mode)
    return root


def listing(root, without=("manifest.json", ".edgebuild-untested", ".edgebuild-checked")):
    """In the form that `make` takes."""
    found = {}
    for path in root.rglob("*"):
        mode, name = path.lstat().st_mode & 0o7777, str(path.relative_to(root))
        if path.is_symlink():
            found[name] = f"-> {os.readlink(path)}"
        elif path.is_file():
            text = path.read_text(errors="replace")
            found[name] = text if mode == 0o644 else (text, mode)
        elif not any(path.iterdir()):
            found[name] = None
    return {name: content for name, content in found.items() if name not in without}


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as opened:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if content.startswith(("-> ", "=> ")):
                member.type, member.linkname = tarfile.SYMTYPE if content[0] == "-" else tarfile.LNKTYPE, content[3:]
            else:
                member.size = len(content)
            opened.addfile(member, io.BytesIO(content.encode()))
    return packed.getvalue()


def wheel(project, version="1"):
    """Its file name and its content."""
    packed, info = io.BytesIO(), f"{project}-{version}.dist-info"
    with zipfile.ZipFile(packed, "w") as opened:
        opened.writestr(f"{project}.py", f"VERSION = {version!r}\n")
        opened.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {project}\nVersion: {version}\n")
        opened.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        opened.writestr(f"{info}/RECORD", "")
    return f"{project}-{version}-py3-none-any.whl", packed.getvalue()
