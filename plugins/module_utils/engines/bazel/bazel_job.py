"""A Bazel build: the slow loop around the supervisor's fast one."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import os
import struct

from ...diagnosis.engine import diagnose
from ...governor import policy
from ...governor.failures import EXIT_KILLED, MOST_FRUITLESS_PASSES, does_not_fit, failure, with_more
from . import action_cache, closing, dialect, install_base, pacing, remote
from .bazel_output import BazelOutput, label_in
from .private_flags import PrivateFlags
from .server_logs import ServerLogs
from .units import naming_target, output_paths, target_of

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Optional, Tuple  # noqa: F401

    from ...errors import FleetError  # noqa: F401
    from ...governor.model import Decision, Sample  # noqa: F401
    from ...governor.supervisor import Supervisor  # noqa: F401
    from .pacing import Limits  # noqa: F401

_EXIT_OUT_OF_HEAP = 33
_OUTPUT_PAUSE_S = 1
_ERROR_PATIENCE_S = 15
_MOST_KILLS_BY_OTHERS = 3
_MOST_SLOW_STARTS = 4
_NO_SERVER = "couldn't connect to server"
# The next client would kill a server that does not listen yet.
_AWAIT_SERVER = 'for second in $(seq 900); do [ -e "$0/server/command_port" ] && break; sleep 1; done; sleep 10'
# Earlier releases have never run with the launcher, and do not put every action under a wrapper.
_FIRST_TO_LOOK_AHEAD = (0, 19)
_WERE_EVICTED = "were evicted for lack of memory"


def run(supervisor, request, services):
    # type: (Supervisor, Dict[str, Any], Dict[str, str]) -> Dict[str, Any]
    """`services` has the URLs of remote_cache and remote_executor. They do not change what is built."""
    with supervisor.learning():
        return {"changed": Build(supervisor, request, services).run(request["targets"], [])}


class Build:
    def __init__(self, supervisor, request, services, rehearses=False):
        # type: (Supervisor, Dict[str, Any], Dict[str, str], bool) -> None
        """One that `rehearses` goes on after an error to hear of the others, and its passes are not the build's."""
        if action_cache.restore(supervisor.state):
            supervisor.note("the last run was cut off, so Bazel's record of finished actions is that of its checkpoint")
        self._services, self._rehearses = services, rehearses
        self._version = ()  # type: Tuple[int, ...]
        self._supervisor = supervisor
        self._profile = supervisor.profile
        self._request = request
        self._user = dialect.read_user_flags(request["flags"], request["startup_flags"])
        sample = supervisor.sample()
        self._largest_heap_mb = pacing.largest_heap_mb(sample.slack_mb, 8 * struct.calcsize("P"))
        usual_heap_mb = max(pacing.first_heap_mb(sample.room_mb), self._profile.heap_mb)
        self._heap_mb = self._user.heap_mb or max(min(usual_heap_mb, self._largest_heap_mb), pacing.SMALLEST_HEAP_MB)
        self._ceiling = pacing.JobCeiling(self._user.most_jobs or policy.MOST_WAITING)
        # How many actions may wait in their launchers; 0 where they do not come through one.
        self._look_ahead = 0
        self._redoing = False
        # Without a server, Bazel puts its environment and its rc files on a command line.
        self._may_batch = not supervisor.log.secrets.texts
        self._batch = self._may_batch and "--batch" in self._user.startup_flags
        self._slow_starts = 0
        self._restarts = 0
        self._output = BazelOutput()

    def version(self):
        # type: () -> Tuple[int, ...]
        self._version = self._version or self._read_version()
        return self._version

    def run(self, targets, flags):
        # type: (List[str], List[str]) -> bool
        """Says whether any action ran. The server stays for the next call."""
        version = self.version()
        if version >= _FIRST_TO_LOOK_AHEAD and self._supervisor.has_hooked_server():
            self._look_ahead = policy.look_ahead(self._supervisor.sample())
        reason, ran_actions, fruitless, number = "first pass", False, 0, 0  # type: Optional[str], bool, int, int
        while reason:
            number += 1
            finished_before = self._profile.finished
            limits = self._start_pass(targets, flags, number, reason)
            try:
                reason = self._govern_pass(limits) or self._judge_pass(limits)
            finally:
                self._supervisor.save_profile()
            saw_actions = self._profile.finished > finished_before
            ran_actions |= saw_actions if self._output.ran_actions is None else self._output.ran_actions
            fruitless = 0 if saw_actions else fruitless + 1
            if reason and fruitless >= MOST_FRUITLESS_PASSES:
                cause = "%d passes in a row finished no action; in the last, %s." % (fruitless, reason)
                raise failure(cause, self._output.diagnosis())
        return ran_actions

    def _start(self, startup_flags, arguments, targets=None):
        # type: (List[str], List[str], Optional[List[str]]) -> None
        server_flags = dialect.server_flags(self._heap_mb, self._supervisor.run_id, self._batch)
        argv = [self._request["bazel"]] + startup_flags + server_flags + arguments
        self._output = BazelOutput()
        workspace, environment = self._request["workspace"], self._request["environment"]
        if targets:
            closing.prepare(self._supervisor.state, argv, workspace, self._supervisor.variables(environment))
        self._supervisor.start(argv + ["--"] + targets if targets else argv, workspace, environment)

    def _watch(self):
        # type: () -> Iterator[Tuple[Sample, Decision]]
        for turn in self._supervisor.watch():
            yield turn
        if not self._supervisor.exit_code:
            closing.drop(self._supervisor.state)

    def _read_version(self):
        # type: () -> Tuple[int, ...]
        """Also starts the server, so that the first limits allow for its size."""
        self._supervisor.progress["stage"] = "starting Bazel"
        self._start(self._user.startup_flags, ["version"])
        for sample, decision in self._watch():
            if decision.hopeless:
                raise self._too_big(sample)
        self._read_output()
        if not self._supervisor.exit_code:
            return dialect.bazel_version(self._output.tail)
        if self._ran_out_of_heap():
            self._raise_heap()
            return self._read_version()
        if install_base.redate_after_clock_jump(self._output.tail):
            return self._read_version()
        if self._outlasted_slow_start():
            return self._read_version()
        raise failure("Bazel did not start (exit code %s)." % self._supervisor.exit_code, self._output.diagnosis())

    def _outlasted_slow_start(self):
        # type: () -> bool
        """The client waits only two minutes for its server, which is too little on a very slow host."""
        if self._slow_starts >= _MOST_SLOW_STARTS or not any(_NO_SERVER in line for line in self._output.tail):
            return False
        self._slow_starts += 1
        if self._may_batch:
            self._supervisor.kill_everything()
            self._batch = True
            return True
        self._supervisor.note("Bazel's server is slow to start, so it gets more time")
        output_base = "".join(ServerLogs(self._supervisor.state).output_bases()[-1:])
        self._supervisor.start(["sh", "-c", _AWAIT_SERVER, output_base], "/", {})
        for dummy in self._watch():
            pass
        return True

    def _start_pass(self, targets, more_flags, number, reason):
        # type: (List[str], List[str], int, str) -> Limits
        version = self.version()
        self._redoing = reason.endswith((_WERE_EVICTED, pacing.EVICTED_COULD_RUN))
        limits = self._wanted_limits(self._supervisor.sample())
        flags = dialect.resource_flags(version, limits)
        if self._rehearses:
            self._supervisor.progress.update(stage="running")
        else:
            fields = {"jobs": limits.jobs, "flags": flags, "heap_mb": limits.heap_mb, "reason": reason}
            began_s = self._supervisor.record("pass", **fields)
            self._supervisor.note("pass %d (%s): %s" % (number, reason, " ".join(flags)))
            self._supervisor.progress.update(stage="pass %d" % number, pass_began_s=began_s)
        private = PrivateFlags(self._supervisor.state.private_flags, self._supervisor.log.secrets)
        groups = [self._remote_flags(version), self._user.flags]
        startup_flags, given = private.command(version, self._request["workspace"], self._user.startup_flags, groups)
        self._start(startup_flags, ["build"] + given + dialect.REPORTING_FLAGS + flags + more_flags, targets)
        return limits

    def _remote_flags(self, version):
        # type: (Tuple[int, ...]) -> List[str]
        flags = []  # type: List[str]
        for option, url in sorted(self._services.items()):
            if version < remote.FIRST_VERSION:
                self._supervisor.note("this Bazel is too old for the %s, so this pass does without" % option)
            elif not remote.answers(url):
                self._supervisor.note("the %s does not answer, so this pass does without" % option)
            else:
                flags += remote.remote_flags(version, option, url)
        environment = dict(os.environ, **self._request["environment"])
        if flags and remote.would_store_a_secret(self._user.flags, environment, self._supervisor.log.secrets):
            self._supervisor.note("the actions are given what may be a secret, so nothing is sent to the cache")
            flags.append("--remote_upload_local_results=false")
        return flags

    def _wanted_limits(self, sample):
        # type: (Sample) -> Limits
        ceiling = self._ceiling.jobs(self._profile)
        if self._look_ahead:
            return pacing.launched_limits(min(self._look_ahead, ceiling), self._heap_mb)
        return pacing.wanted_limits(sample, self._profile, self._heap_mb, ceiling, self._redoing)

    def _govern_pass(self, limits):
        # type: (Limits) -> Optional[str]
        """Watch a pass to its end, or end it early and say why."""
        heard_at = self._supervisor.sample().time
        rule = pacing.RestartRule(limits, heard_at, self._restarts)
        for sample, decision in self._watch():
            if decision.hopeless:
                raise self._too_big(sample)
            if self._read_output():
                heard_at = sample.time
            elif sample.time > heard_at + _OUTPUT_PAUSE_S:
                self._output.finish_message()
            is_lost = self._output.real_error and not self._rehearses
            if is_lost or self._kills_by_others() >= min(_MOST_KILLS_BY_OTHERS, limits.jobs):
                self._supervisor.interrupt()
                return self._judge_pass(limits)
            reason = rule.reason(sample, decision, self._profile, self._wanted_limits(sample), self._supervisor.evicted)
            if reason:
                self._restarts += 1
                self._supervisor.interrupt()
                self._read_output()
                return reason
        self._profile.observe([])
        self._read_output()
        self._output.finish_message()
        return None

    def _judge_pass(self, limits):
        # type: (Limits) -> Optional[str]
        """The reason for another pass, or None when the build is complete."""
        output, exit_code = self._output, self._supervisor.exit_code
        if exit_code == 0:
            return None
        if self._ran_out_of_heap():
            return self._raise_heap()
        if output.real_error:
            errors = output.real_errors if self._rehearses else [output.real_error]
            found = [failure("The build failed.", naming_target(output.diagnosis(one), one)) for one in errors]
            raise with_more(found) if self._rehearses else found[0]
        if self._kills_by_others():
            return self._lower_jobs(limits)
        if self._supervisor.evicted:
            return "%d action(s) %s" % (len(self._supervisor.evicted), _WERE_EVICTED)
        if exit_code == EXIT_KILLED or output.diagnosis()["kind"] == "bazel_server_died":
            self._supervisor.kill_everything()
            return "Bazel's server or client died"
        if install_base.redate_after_clock_jump(output.tail):
            return "the clock jumped, and Bazel took its own files for damaged"
        if self._outlasted_slow_start():
            return "Bazel's server was slow to start"
        raise failure("Bazel failed with exit code %s." % exit_code, output.diagnosis())

    def _read_output(self):
        # type: () -> bool
        heard = False
        for line in self._supervisor.log.new_lines():
            self._output.feed(line)
            heard = True
        self._supervisor.progress.update(done=self._output.done, total=self._output.total)
        return heard

    def _kills_by_others(self):
        # type: () -> int
        return len(self._output.starved) + max(0, len(self._output.killed) - len(self._supervisor.evicted))

    def _lower_jobs(self, limits):
        # type: (Limits) -> str
        errors = self._output.starved or self._output.killed
        if limits.jobs == 1 and not self._supervisor.sample().squeezed:
            raise failure("An action was killed although it ran alone.", naming_target(diagnose(errors[0]), errors[0]))
        for error in errors:
            for unit in output_paths("\n".join(error)):
                self._profile.killed_by_another(unit)
        self._ceiling.lower(limits.jobs, self._supervisor.sample().cores, self._profile)
        return "%d action(s) ran out of memory" % self._kills_by_others()

    def _ran_out_of_heap(self):
        # type: () -> bool
        if self._output.real_error:  # A Java program that the build runs has a heap of its own.
            return False
        return self._supervisor.exit_code == _EXIT_OUT_OF_HEAP or self._output.diagnosis()["kind"] == "jvm_heap"

    def _raise_heap(self):
        # type: () -> str
        if self._heap_mb >= self._largest_heap_mb:
            cause = "Bazel ran out of its %d MB heap, and there is no memory for a larger one." % self._heap_mb
            raise failure(cause, self._output.diagnosis())
        self._supervisor.kill_everything()
        self._heap_mb = self._profile.heap_mb = min(
            max(2 * self._heap_mb, pacing.SMALLEST_HEAP_MB), self._largest_heap_mb
        )
        self._profile.has_news = True
        return "Bazel ran out of heap"

    def _too_big(self, sample):
        # type: (Sample) -> FleetError
        limit_mb = self._supervisor.limit_mb
        action = max(sample.actions, key=lambda action: action.mb) if sample.actions else None
        if action is None:
            self._supervisor.kill_everything()
            return does_not_fit("Bazel itself", sample.resident_mb, sample, limit_mb, "jvm_heap")
        if action not in self._supervisor.evicted:
            self._supervisor.evict_for_good(action)
        error = self._await_error_about(action.unit, sample.time + _ERROR_PATIENCE_S)
        name = target_of(action.unit) or label_in(error) or action.unit or "An action"
        kind = "linker_oom" if error and ": Linking " in error[0] else "compiler_oom"
        curve = self._profile.curves.get(action.unit)
        return does_not_fit(
            name, action.mb, sample, limit_mb, kind, error[:1], max(curve.mb) if curve and curve.complete else 0
        )

    def _await_error_about(self, unit, deadline):
        # type: (str, float) -> List[str]
        """Bazel's message about a killed action, which names its rule."""
        for sample, dummy in self._watch():
            if not self._read_output():
                self._output.finish_message()
            if len(self._output.killed) >= len(self._supervisor.evicted) or sample.time > deadline:
                break
        self._read_output()
        self._output.finish_message()
        errors = [error for error in self._output.killed if any(unit in line for line in error)] or self._output.killed
        return errors[-1] if errors else []
