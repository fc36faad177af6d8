"""Hold dpkg's lock, as the automatic updater does, until apt-get has been turned away twice."""

import fcntl
import os
import time


def calls():
    with open("/var/log/apt-get-calls") as log:
        return len(log.readlines())


with open("/var/lib/dpkg/lock-frontend", "w") as lock:
    fcntl.lockf(lock, fcntl.LOCK_EX)
    os.mkdir("/run/lock-is-held")
    while calls() < 3:
        time.sleep(0.1)
