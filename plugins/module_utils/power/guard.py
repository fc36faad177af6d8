"""How the guard puts the clocks and the power mode back, and what it needs for that."""

from __future__ import absolute_import, division, print_function

import hashlib
import os
import shutil

from ..files import make_dirs, sync_path, write_atomically
from ..guard.texts import SEARCH_PATH, Subject
from .record import CLOCKS, GUARDED, RECORD, RUN_DIR, STATE_DIR, TOOLS

MYPY = False
if MYPY:
    from typing import Dict, Optional  # noqa: F401

_FORMAT = 1
# What it prints is a warning. The clocks come first, as NVIDIA does it: their file speaks of cores that the earlier
# mode may switch off.
_PUT_BACK = r"""
put_back() {
    read -r format mode clocks seal <"$RECORD" || true
    [ "$(echo "$format $mode $clocks" | digest)" = "$seal" ] || give_up "$RECORD is damaged."
    if [ "$(cat "$CLOCKS" 2>/dev/null | digest)" != "$clocks" ]; then
        echo "$CLOCKS is damaged, so the clocks stay at their fastest until the next reboot."
    elif [ -e "$CLOCKS" ] && ! said=$(tool jetson_clocks --restore "$CLOCKS"); then
        echo "The clocks stay as they are until the next reboot: $said" | paste -sd ' '
    fi
    if [ "$mode" != none ] && ! tool nvpmodel -q | grep -A1 'NV Power Mode:' | grep -q "^\s*$mode\b"; then
        said=$(tool nvpmodel -m "$mode") && status=0 || status=$?
        case $status:$said in
            *"Reboot required"*)
                echo "The earlier power mode needs a reboot. To return to it, run: sudo nvpmodel -m $mode" ;;
            0:*) sync ;;
            127:*) echo "nvpmodel is gone, so the power mode stays as it is." ;;
            *) give_up "nvpmodel -m $mode failed: $said" ;;
        esac
    fi
    rm -rf "$ORIGINAL" "$CLOCKS" "$TOOLS"
}

# An offer to reboot is declined.
tool() { echo no | PATH=$TOOLS:$PATH "$@" 2>&1 7>&- 8>&- 9>&-; }
digest() { sha256sum | cut -c1-64; }
give_up() { echo "$1" >&2; exit "$GAVE_UP"; }
"""

SUBJECT = Subject(
    service="edgebuild-power",
    what="the power mode",
    record=GUARDED,
    run_dir=RUN_DIR,
    put_back="ORIGINAL=%s\nCLOCKS=%s\nTOOLS=%s\n" % (RECORD, CLOCKS, TOOLS) + _PUT_BACK,
    # That service applies the mode that was set last.
    boot_order="After=basic.target nvpmodel.service",
)


def hand_over(mode, clocks_sha256, tools):
    # type: (Optional[int], str, Dict[str, str]) -> None
    """Tells the guard what to go back to. `tools` has the path of each, by its usual name."""
    for name, path in tools.items():
        # Unattended, root must not run what a user can replace, such as a script in a home.
        if os.path.dirname(path) not in SEARCH_PATH.split(":"):
            _keep_copy(path, os.path.join(TOOLS, name))
    line = "%d %s %s" % (_FORMAT, "none" if mode is None else mode, clocks_sha256)
    write_atomically(GUARDED, "%s %s\n" % (line, hashlib.sha256((line + "\n").encode("ascii")).hexdigest()))
    sync_path(STATE_DIR)


def _keep_copy(path, copy):
    # type: (str, str) -> None
    make_dirs(TOOLS, 0o700)
    shutil.copyfile(path, copy)
    os.chmod(copy, 0o700)
    sync_path(copy)
    sync_path(TOOLS)
