"""The settings of the cache's nginx, and the script that looks after it. Pure."""

from __future__ import absolute_import, division, print_function

import base64
import hashlib
import re

from ansible.module_utils.common.text.converters import to_bytes, to_native

MYPY = False
if MYPY:
    from typing import Dict  # noqa: F401

UPKEEP = "upkeep"
# All that nginx and the script write in the folder, with the entries that Bazel sends.
ENTRY = r"data/([0-9a-z]+/)?(ac|cas)/[0-9a-f]{64}"
OWN_FILE = re.compile(r"(%s|incoming/\d{10}|nginx\.(conf|pid)|passwords|start\.log|upkeep)$" % ENTRY)
OWN_FOLDER = re.compile(r"(incoming|data(/[0-9a-f]{16})?(/ac|/cas)?|data/[0-9a-z]+/(ac|cas))$")

# Paths are relative to the cache's folder, so that none of the user's text gets into these files.
_NGINX = """\
%(user)spid nginx.pid;
error_log /dev/null;
events {}
http {
    access_log off;
    client_body_temp_path incoming;
    fastcgi_temp_path incoming;
    proxy_temp_path incoming;
    scgi_temp_path incoming;
    uwsgi_temp_path incoming;
    sendfile on;
    server {
        listen %(listen)s:%(port)d;
        root data;
        auth_basic cache;
        auth_basic_user_file passwords;
        location ~ "^/([0-9a-z]+/)?(ac|cas)/[0-9a-f]{64}$" {
            dav_methods PUT;
            create_full_put_path on;
            client_max_body_size %(size_mb)dm;
        }
        location / { return 404; }
    }
}
"""
_UPKEEP = """\
#!/bin/sh
# Deletes what was used longest ago until the rest fits, and starts nginx unless it is running.
cd "$(dirname "$0")" || exit
exec 9<.
flock 9
find data -type f -regextype posix-extended -regex '%(entry)s' -printf '%%A@ %%k %%p\\n' | sort -rn |
    awk '(kb += $2) > %(size_mb)d * 1024 {print $3}' | xargs -r rm -f
[ "$(readlink "/proc/$(cat nginx.pid 2>/dev/null)/cwd")" = "$(pwd -P)" ] ||
    %(nginx)s -p "$PWD/" -c nginx.conf 9<&- 2>start.log
"""


def is_own(upkeep, settings):
    # type: (str, str) -> bool
    """By the texts of the script and of nginx.conf. One is enough, since the other may be damaged."""
    same_settings = {line for line in _NGINX.splitlines() if "%" not in line} <= set(settings.splitlines())
    return same_settings or upkeep.splitlines()[:2] == _UPKEEP.splitlines()[:2]


def cache_files(nginx, listen, port, size_mb, password, is_root):
    # type: (str, str, int, int, str, bool) -> Dict[str, str]
    """Started by root, nginx would serve as nobody, who cannot enter the folder."""
    values = {"nginx": nginx, "listen": listen, "port": port, "size_mb": size_mb, "user": "user root;\n" * is_root}
    hashed = base64.b64encode(hashlib.sha1(to_bytes(password)).digest())
    return {
        "nginx.conf": _NGINX % values,
        "passwords": "fleet:{SHA}%s\n" % to_native(hashed),
        UPKEEP: _UPKEEP % dict(values, entry=ENTRY),
    }
