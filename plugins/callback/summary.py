# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Ends each of the collection's playbooks with the fleet's table, its failures and its report."""

from __future__ import annotations

DOCUMENTATION = """
name: summary
type: aggregate
short_description: End the collection's playbooks with a table, the causes of failures and a report
description:
  - The collection's playbooks load it by themselves, so it needs no C(ansible.cfg). It ignores every other play.
author: edgebuild.fleet maintainers (!UNKNOWN)
version_added: 0.2.0
"""

EXAMPLES = """
# ansible-playbook edgebuild.fleet.build -i jetsons.ini -e build_report_dir=reports
"""

import codecs
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from ansible import context
from ansible.errors import AnsibleError
from ansible.plugins.callback import CallbackBase
from ansible.release import __version__ as ansible_version
from ansible.template import Templar

from ..module_utils.errors import FleetError
from ..module_utils.files import write_atomically
from ..plugin_utils.inventory import settings
from ..plugin_utils.planning.disclosure import public_manifest
from ..plugin_utils.planning.groups import WITHOUT_A_RESULT
from ..plugin_utils.recipes.recipe_schema import Variables
from ..plugin_utils.records import from_data
from ..plugin_utils.report import files, private_words, terminal, views
from ..plugin_utils.report.bug_report import bug_report
from ..plugin_utils.report.outcome import Outcome, Run, problem_in
from ..plugin_utils.store import store
from ..plugin_utils.store.versions import version_in

_WITH_A_REPORT = (*views.INSTALLING, *WITHOUT_A_RESULT)
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def _part(result: Any, name: str) -> Any:
    """ansible-core 2.19 made these attributes public."""
    return getattr(result, name if hasattr(result, name) else f"_{name}")


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "edgebuild.fleet.summary"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        self._run: Run | None = None
        self._play: Any = None
        self._is_ours = False
        # Where each result is, with the interpreter of its wheels.
        self._entries: dict[str, str] = {}
        # What a bug report must leave out.
        self._private: dict[str, str] = {}
        self._hosts: dict[str, Any] = {}
        self._started_at = time.monotonic()

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._is_ours = "__fleet_run" in play.vars
        if self._is_ours:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            self._play, self._run = play, self._run or Run("", now, bool(context.CLIARGS.get("check")))
            self._run.playbook = str(play.vars["__fleet_run"])

    def v2_runner_on_ok(self, result: Any) -> None:
        # The tasks of build_after_install may return anything.
        if self._run and self._is_ours and _part(result, "task").action.startswith("edgebuild.fleet._"):
            host, values = self._parts(result)
            for item in (values, *values.get("results", [])):
                own = {host: item["outcome"]} if "outcome" in item else {}
                for name, news in {**item.get("outcomes", {}), **own}.items():
                    self._run.note(name, from_data(Outcome, news))
            self._private.update(private_words.of_a_survey(values["survey"]) if "survey" in values else {})
            self._private.update(values.get("private_words", {}))
            members = [one for group in values.get("plan", {}).get("groups", []) for one in group["members"]]
            self._entries.update({one["goal"]["entry"]: one["python"] for one in members if one["goal"]["entry"]})

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        if self._run and self._is_ours and not ignore_errors:
            host, values = self._parts(result)
            for name, news in values.get("outcomes", {}).items():
                self._run.note(name, from_data(Outcome, news))
            self._run.note(host, Outcome(failures=() if values.get("is_told") else (problem_in(values),)))

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.v2_runner_on_failed(result)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        if not (run := self._run):
            return
        run.seconds = int(time.monotonic() - self._started_at)
        for name in list(run.hosts):
            ending = "unreachable" if stats.dark.get(name) else "failed" if stats.failures.get(name) else "ok"
            run.note(name, Outcome(outcome=ending))
            run.note(name, Outcome(state=views.state_of(run, run.hosts[name])))
        order = self._variable("ansible_play_hosts_all") or []
        run.hosts = {name: run.hosts[name] for name in order if name in run.hosts}
        if run.hosts:
            self._display.banner("FLEET")
            self._display.display(f"{terminal.table(run)}\n\n{terminal.results(run)}".rstrip())
        for hosts, failure in views.failures(run):
            self._display.display(f"\n{terminal.failure(hosts, failure)}", color="red")
        self._mention_byte_order_marks()
        is_unwanted = run.check or "report" in context.CLIARGS["skip_tags"]
        if run.hosts and run.playbook in _WITH_A_REPORT and not is_unwanted:
            self._write_report(run)

    def _parts(self, result: Any) -> tuple[str, Any]:
        host, values = _part(result, "host"), _part(result, "result")
        self._hosts.setdefault(host.get_name(), host)
        return host.get_name(), values

    def _variable(self, name: str) -> Any:
        return self._variables_of(next(iter(self._hosts.values()), None))(name)

    def _variables_of(self, host: Any) -> Variables:
        variables = self._play.get_variable_manager().get_vars(play=self._play, host=host)
        return lambda name: Templar(self._play.get_loader(), variables).template(variables.get(name))

    def _write_report(self, run: Run) -> None:
        try:
            folder = settings.store_folder(self._variable)
            for entry, python in sorted(self._entries.items()):
                with suppress(FleetError):  # A damaged one is among the failures.
                    if found := store.read_manifest(Path(entry)):
                        version = version_in(found, python).name
                        run.results[Path(entry).name] = {**public_manifest(found), "version": version}
            stem = files.new_stem(run, settings.path_in(self._variable, "build_report_dir") or folder / "reports")
            if run.playbook != "rehearse":
                self._display.display(f"\nReport: {files.write_report(run, stem)} (and .json)")
            if run.playbook == "rehearse" or (run.playbook == "build" and views.failures(run)):
                write_atomically(f"{stem}.txt", self._bug_report(run))
                self._display.display(f"\nFor a bug report, without secrets, addresses or user names: {stem}.txt")
        except (OSError, FleetError, AnsibleError) as error:
            self._display.warning(f"The report was not written: {error}. Check build_report_dir.")

    def _bug_report(self, run: Run) -> str:
        private = private_words.of_the_controller()
        for host in self._hosts.values():
            private.update(private_words.of_variables(variable := self._variables_of(host)))
            machine = self._play.get_variable_manager()._inventory.get_host(str(variable("build_on") or "").strip())
            private.update(private_words.of_variables(self._variables_of(machine)) if machine else {})
        versions = f"edgebuild.fleet {files.collection_version()}, with ansible-core {ansible_version}"
        return bug_report(run, versions, {**private, **self._private})

    def _mention_byte_order_marks(self) -> None:
        """Ansible takes the mark for a part of the first line, and then finds no hosts or a wrong one."""
        for path in map(Path, context.CLIARGS.get("inventory") or []):
            if path.suffix not in (".yml", ".yaml") and path.is_file() and path.read_bytes().startswith(_MARKS):
                advice = "starts with a byte order mark, which Ansible misreads. Save it as UTF-8 without one."
                self._display.display(f"\n{path} {advice}", color="red")
