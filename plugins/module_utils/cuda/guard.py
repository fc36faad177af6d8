"""How the guard puts /usr/local/cuda back."""

from __future__ import absolute_import, division, print_function

from ..guard.texts import Subject
from .record import LINK, ORIGINAL, RECORD, RUN_DIR

_PUT_BACK = r"""
put_back() {
    if [ -L "$ORIGINAL" ]; then
        # A folder that appeared meanwhile is somebody's installation, and stays.
        if [ -e "$LINK" ] && [ ! -L "$LINK" ]; then rm "$ORIGINAL"; else mv -T "$ORIGINAL" "$LINK"; fi
    elif [ -e "$ORIGINAL" ]; then
        [ ! -L "$LINK" ] || rm "$LINK"
        [ ! -e "$LINK" ] || { echo "Something new is at $LINK; the original is kept at $ORIGINAL." >&2; exit 1; }
        mv -T "$ORIGINAL" "$LINK"
    elif grep -aqx original=absent "$RECORD" && [ -L "$LINK" ]; then
        rm "$LINK"
    fi
    flush "${LINK%/*}"
}
"""

SUBJECT = Subject(
    service="edgebuild-cuda",
    what=LINK,
    record=RECORD,
    run_dir=RUN_DIR,
    put_back="LINK=%s\nORIGINAL=%s\n" % (LINK, ORIGINAL) + _PUT_BACK,
    boot_order="RequiresMountsFor=/usr/local\nAfter=local-fs.target\nBefore=basic.target",
)
