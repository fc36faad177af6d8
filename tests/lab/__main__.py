"""The lab's command line, for Molecule and for trying things by hand."""

import argparse
import os

import yaml

from . import groups
from .controller import write_inventory
from .spec import Spec


def up(arguments):
    hosts = groups.up(arguments.group, [Spec(**yaml.safe_load(text)) for text in arguments.specs])
    print(write_inventory(arguments.inventory or groups.group_folder(arguments.group) / "inventory.yml", hosts))


def down(arguments):
    groups.down(arguments.group)


def ssh(arguments):
    host = {host.name: host for host in groups.members(arguments.group)}[arguments.host]
    words = arguments.command
    root = words[:1] == ["--root"]
    os.execvp("ssh", [*host.ssh_argv(root), *(words[1:] if root else words)])


def show(_arguments):
    for folder in sorted(groups.GROUPS.glob("*")):
        for host in groups.members(folder.name):
            print(folder.name, host.name, host.spec.kind, host.port)


def main():
    parser = argparse.ArgumentParser(prog="python -m lab")
    commands = parser.add_subparsers(required=True)
    commands.add_parser("list").set_defaults(action=show)
    parsers = {action: commands.add_parser(action.__name__) for action in (up, down, ssh)}
    for action, command in parsers.items():
        command.set_defaults(action=action)
        command.add_argument("group")
    parsers[up].add_argument("specs", nargs="+", help="a host's options, as YAML")
    parsers[up].add_argument("--inventory", help="where to write the inventory")
    parsers[ssh].add_argument("host")
    parsers[ssh].add_argument("command", nargs=argparse.REMAINDER, help="[--root] [COMMAND]")
    arguments = parser.parse_args()
    arguments.action(arguments)


main()
