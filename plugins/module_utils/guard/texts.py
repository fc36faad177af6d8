"""A guard's program, and what starts it at boot.

It is a shell script because it runs as root, and the Python that Ansible uses may belong to the build's user.
"""

from __future__ import absolute_import, division, print_function

from collections import namedtuple

# What one guard looks after.
#   service: the name of its unit and of its init script
#   what: its name in messages
#   record: the file, in a folder of root's, that exists while a change is in force
#   run_dir: the folder of what must not outlive a boot, among it the lease, which is named lease-*
#   put_back: shell code that defines put_back(). Each of its steps must bear repeating after a power cut
#   boot_order: lines of the unit that say when the change can be undone at boot
Subject = namedtuple("Subject", "service what record run_dir put_back boot_order")

SEARCH_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
STILL_HELD = 75
# With this status put_back() says that trying again at once would not help.
_GAVE_UP = 76

_HEAD = """#!/bin/sh
# Installed by edgebuild.fleet. Puts %(what)s back after a build has changed it.
#   watch    wait until no job holds the lease and none is expected, then restore
#   restore  restore now, unless a job holds the lease
# Descriptors: 7 shows that a guard is alive, 8 is the mutex for all state, 9 is the lease.
set -eu
export PATH=%(search_path)s
umask 022
cd /
RECORD=%(record)s
RUN_DIR=%(run_dir)s
GRACE=$RUN_DIR/grace
JOINED=$RUN_DIR/joined
MUTEX=$RUN_DIR/mutex
GUARD_ALIVE=$RUN_DIR/alive
STILL_HELD=%(still_held)d
GAVE_UP=%(gave_up)d
"""

_BODY = r"""
# Ends the program where no change is in force. Descriptor 7 closes before the mutex,
# so that whoever makes the next knows to start a new guard.
lock_state() {
    umask 077; exec 8>>"$MUTEX"; umask 022
    flock 8 7>&-
    [ -e "$RECORD" ] || { exec 7>&-; exit 0; }
    # There is one lease at most. It is not taken from the record, which the disk may have damaged.
    for lease in "$RUN_DIR"/lease-*; do [ -e "$lease" ] || lease=$RUN_DIR/no-lease; done
    exec 9>>"$lease"
}

# Counted from boot, so no change of the date moves it.
job_is_expected() {
    [ -e "$GRACE" ] && read -r since end <"$GRACE" && IFS=. read -r now _ </proc/uptime &&
        [ "$now" -ge "$since" ] && [ "$now" -lt "$end" ]
}

# The record goes last: after a power cut the next run finishes the work.
undo() {
    rm -f "$lease" "$GRACE" "$JOINED"
    put_back
    rm "$RECORD"
    flush "${RECORD%/*}"
}

flush() { sync "$1" 2>/dev/null || sync; }

watch() {
    umask 077; exec 7>>"$GUARD_ALIVE"; umask 022
    flock -w 5 7 || exit 0
    { echo -1000 >/proc/self/oom_score_adj; } 2>/dev/null || true
    while true; do
        lock_state
        if flock -n 9; then
            job_is_expected || { undo; exec 7>&-; exit 0; }
            [ ! -e "$JOINED" ] || rm "$JOINED"
            exec 9>&- 8>&-
            sleep 0.25 7>&-
        else
            # The expected job has come, unless this holder was already there when the change was renewed.
            [ -e "$JOINED" ] || rm -f "$GRACE"
            exec 8>&-
            flock 9 7>&-
            exec 9>&-
        fi
    done
}

restore() {
    lock_state
    # A job that has just reported its end may need a moment to exit.
    flock -w 2 9 || exit "$STILL_HELD"
    undo
}

mkdir -p "$RUN_DIR"
case "${1:-}" in
    watch) watch ;;
    restore) restore ;;
    *) echo "usage: $0 watch|restore" >&2; exit 2 ;;
esac
"""

# After a boot there is neither a lease nor a grace time, so watching restores at once.
_SYSTEMD_UNIT = """# Installed by edgebuild.fleet.
[Unit]
Description=Restore %(what)s after a build
ConditionPathExists=%(record)s
RequiresMountsFor=%(record)s
DefaultDependencies=no
%(boot_order)s
Before=shutdown.target
Conflicts=shutdown.target

[Service]
ExecStart=/bin/sh %(guard)s watch
Restart=on-failure
RestartForceExitStatus=SIGHUP SIGINT SIGTERM SIGPIPE
RestartPreventExitStatus=%(gave_up)d
RestartSec=2
StartLimitInterval=0

[Install]
WantedBy=multi-user.target
"""

# Upstart, as on Ubuntu 14.04, runs these scripts too.
_INIT_SCRIPT = """#!/bin/sh
# Installed by edgebuild.fleet.
### BEGIN INIT INFO
# Provides:          %(service)s
# Required-Start:    $local_fs $remote_fs
# Required-Stop:
# Default-Start:     2 3 4 5
# Default-Stop:
# Short-Description: Restore %(what)s after a build
### END INIT INFO
[ "$1" = start ] && [ -e %(record)s ] || exit 0
exec /bin/sh %(guard)s restore
"""

Texts = namedtuple("Texts", "script systemd_unit init_script")


def texts_for(subject, script_path):
    # type: (Subject, str) -> Texts
    values = dict(
        subject._asdict(), guard=script_path, search_path=SEARCH_PATH, still_held=STILL_HELD, gave_up=_GAVE_UP
    )
    return Texts(_HEAD % values + subject.put_back + _BODY, _SYSTEMD_UNIT % values, _INIT_SCRIPT % values)
