"""The one error that users are meant to read. Any other exception is a bug and keeps its traceback."""

from __future__ import absolute_import, division, print_function

import re

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict  # noqa: F401


class FleetError(Exception):
    """A cause, what to do about it, and further values for the task's result."""

    def __init__(self, cause, remedy="", **details):
        # type: (str, str, **Any) -> None
        super(FleetError, self).__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.details = details

    def as_result(self):
        # type: () -> Dict[str, Any]
        message = ("\n" if "\n" in self.cause + self.remedy else " ").join([self.cause, self.remedy]).strip()
        return dict(self.details, failed=True, msg=message, cause=self.cause, remedy=self.remedy)


def naming_variables(remedy, prefix):
    # type: (str, str) -> str
    """A remedy names a recipe's keys. For a recipe of a family, the inventory's variables are the easier way."""
    keys = r"the recipe's `(?!(?:memory|disk|generated|engine|needs|cuda_version|bazel_\w+|\w+_versions)`)(\w+)`"
    return re.sub(keys, lambda match: "%s_%s" % (prefix, match.group(1)), remedy) if prefix else remedy


def require_known_format(found, newest, what):
    # type: (int, int, object) -> None
    if found > newest:
        raise FleetError("%s was written by a newer edgebuild.fleet." % what, "Upgrade the collection.")


def exit_with(module, work):
    # type: (Any, Callable[[Any], Dict[str, Any]]) -> None
    """End a module with the result of work(module), or with the FleetError that it raises."""
    try:
        result = work(module)
    except FleetError as error:
        module.fail_json(**error.as_result())
    module.exit_json(**result)
