"""Other users and other hosts than a task's own. Only this file relies on how ansible-core sets a connection up."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

from ansible import constants, context
from ansible.plugins.action import ActionBase
from ansible.plugins.loader import become_loader, connection_loader

from ..planning.model import Account

Action = TypeVar("Action", bound=ActionBase)
# In bytes: what takes longer to compress than a new connection takes to open.
WORTH_A_CONNECTION = 4 << 20
_PASSWORDS = {keyword: constants.MAGIC_VARIABLE_MAPPING[keyword] for keyword in ("password", "become_pass")}
_UNCOMPRESSED = "-o ControlMaster=auto -o ControlPersist=10s -o ControlPath={}/plain-%C"
_USUAL = "-C -o ControlMaster=auto -o ControlPersist=60s"


@contextmanager
def acting_as(action: ActionBase, user: Account | None) -> Iterator[None]:
    """In a task that becomes root, acts as that user for a while, or with None as the one who logged in."""
    connection, shell = action._connection, action._connection._shell
    become, tmpdir, shell.tmpdir = connection.become, shell.tmpdir, None
    root = become and become.get_option("become_user")
    if user is None or user.is_login:
        connection.become = None
    elif become:
        become.set_option("become_user", user.name)
    try:
        yield
    finally:
        action._remove_tmp_path(shell.tmpdir)
        connection.become, shell.tmpdir = become, tmpdir
        if become:
            become.set_option("become_user", root)


def acting_as_root(action: ActionBase, is_login: bool) -> AbstractContextManager[None]:
    """In a task that becomes root. Where root is who logs in, the host may have no sudo."""
    return acting_as(action, None) if is_login else nullcontext()


@contextmanager
def uncompressed(action: ActionBase, is_wanted: bool, for_many: bool = False) -> Iterator[None]:
    """Ansible's own ssh_args compress, which holds a transfer to about 30 MB a second. A user's own are kept."""
    connection = action._connection
    is_usual = (
        is_wanted and connection.transport.rpartition(".")[2] == "ssh" and connection.get_option("ssh_args") == _USUAL
    )
    if is_usual:
        lasting = _UNCOMPRESSED.format(shlex.quote(connection.get_option("control_path_dir")))
        connection.set_option("ssh_args", lasting if for_many else "-o ControlPath=none")
    try:
        yield
    finally:
        if is_usual:
            connection.set_option("ssh_args", _USUAL)


def action_on(action: Action, host: str, variables: Mapping[str, Any], user: Account | None) -> Action:
    """A twin of the action that reaches another host as that user, as a task for that host would."""
    settings, task = action._play_context.copy(), action._task
    # Where the task's own host has a password, that has taken the place of the one that was asked for.
    for keyword, names in _PASSWORDS.items():
        if not task.delegate_to and set(names).intersection(action._task_vars):
            setattr(settings, keyword, None)
    settings.remote_addr, settings.port = variables.get("ansible_host", host), variables.get("ansible_port")
    settings.remote_user = variables.get("ansible_user", context.CLIARGS.get("remote_user"))
    keywords = {"timeout": settings.timeout, "password": settings.password, "become_pass": settings.become_pass}
    keywords = {name: value for name, value in keywords.items() if value}

    def set_up(plugin: Any, kind: str) -> Any:
        names = constants.config.get_plugin_vars(kind, plugin._load_name)
        options = {name: variables[name] for name in names if name in variables}
        plugin.set_options(task_keys=keywords, var_options=options)
        return plugin

    transport = variables.get("ansible_connection") or task.connection
    connection = set_up(connection_loader.get("ssh" if transport == "smart" else transport, settings), "connection")
    set_up(connection._shell, "shell")
    # paramiko shares its clients by address and user, and so would mix up hosts that differ only in their ports.
    connection._cache_key = lambda: host
    if user and not user.is_login:
        become = set_up(become_loader.get(variables.get("ansible_become_method") or task.become_method), "become")
        become.set_option("become_user", user.name)
        connection.set_become_plugin(become)
    return type(action)(task, connection, settings, action._loader, action._templar, action._shared_loader_obj)
