"""For modules whose options may hold a secret."""

from __future__ import absolute_import, division, print_function

import os

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.common.text.converters import to_native

MYPY = False
if MYPY:
    from typing import Any, Dict  # noqa: F401


class DiscreetModule(AnsibleModule):
    """Tells its options neither to the host's syslog nor to the controller, where -vvv shows them.

    An option's no_log would not do: for the value "1", it garbles every result that has that digit.
    """

    def log(self, msg, log_args=None):
        # type: (str, Any) -> None
        if log_args is None:
            super(DiscreetModule, self).log(msg)

    def exit_json(self, **kwargs):
        # type: (**Any) -> None
        super(DiscreetModule, self).exit_json(invocation={}, **kwargs)

    def fail_json(self, msg, **kwargs):
        # type: (str, **Any) -> None
        super(DiscreetModule, self).fail_json(msg, invocation={}, **kwargs)


def use_proxy(variables):
    # type: (Dict[str, str]) -> None
    """Ansible's keyword `environment` would put the proxy's password on a command line, and into sudo's log."""
    os.environ.update({to_native(name): to_native(value) for name, value in variables.items()})
