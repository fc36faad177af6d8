"""Files from any suite of Debian's archive, without touching this machine's apt."""

import shlex

from .cache import call, require


def download(folder, suite, sources=(), binaries=()):
    """Source packages' files, and binary packages' .deb files, into folder."""
    require("mmdebstrap")
    # mmdebstrap knows the archive, and its hooks see an apt that is set up for the suite.
    script = """
        set -e
        sed -n 's/^deb /deb-src /p' "$1/etc/apt/sources.list" > "$1/etc/apt/sources.list.d/source.list"
        export APT_CONFIG="$MMDEBSTRAP_APT_CONFIG"
        apt-get update
    """
    # Some archives serve a source's tarballs but not its .dsc file.
    script += "".join(f"apt-get source --download-only {name} || ls {name}_*.orig.tar.*\n" for name in sources)
    script += f"apt-get download {shlex.join(binaries)}\n" if binaries else ""
    # Nothing is to be installed, so the hook ends the run, and leaves a mark that it got there.
    options = ["--mode=chrootless", "--skip=check/chrootless", "--variant=custom", "--skip=update"]
    # A mirror may be a snapshot, signed but past its date.
    options.append('--aptopt=Acquire::Check-Valid-Until "false"')
    try:
        call("mmdebstrap", *options, f"--setup-hook={script} touch .done; exit 1", suite, "/dev/null", cwd=folder)
    except RuntimeError:
        if not (folder / ".done").exists():
            raise
    (folder / ".done").unlink()
