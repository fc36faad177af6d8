"""Waiting for a state, never for a time."""

import time


def wait_until(condition):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 900
    while time.monotonic() < deadline:
        if found := condition():
            return found
        time.sleep(0.2)
    raise AssertionError("It never happened.")
