"""What a job's rehearsal has found so far. Each finding goes to the journal at once, where a watcher sees it."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

from ..errors import FleetError, naming_variables
from ..governor import journal

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Set  # noqa: F401

    from ..governor.supervisor import Supervisor  # noqa: F401

    Step = Dict[str, Any]

# The kind of the step that ends a rehearsal.
LAST = "rehearse"
_MOST_PROBLEMS = 12


class Findings:
    def __init__(self, supervisor, request):
        # type: (Supervisor, Dict[str, Any]) -> None
        self._supervisor, self._prefix = supervisor, str(request["prefix"])
        self.steps = [step for step in request["steps"] if step.get("rehearses")]
        # Until its last step, a failure is noted and the job goes on.
        self.is_open = any(step["kind"] == LAST for step in self.steps)
        self.problems = []  # type: List[FleetError]
        # The names of the steps that failed or were left out.
        self.missed = set()  # type: Set[str]
        self.is_blocked = False

    def proved(self, text):
        # type: (str) -> None
        self.tell("proved", text)

    def untried(self, text):
        # type: (str) -> None
        self.tell("untried", text)

    def found(self, error, is_sure=True):
        # type: (FleetError, bool) -> None
        """What is not sure to fail the build is only a warning."""
        error.remedy = naming_variables(error.remedy, self._prefix)
        error.cause = self._supervisor.log.secrets.hide(error.cause)
        error.details.setdefault("step", self._supervisor.progress.get("step", ""))
        if not is_sure:
            self.tell("warning", " ".join([error.cause] + _evidence(error)[-1:] + [error.remedy]))
        elif all((error.cause, _evidence(error)) != (known.cause, _evidence(known)) for known in self.problems):
            self.problems.append(error)
            self.tell("problem", error.cause.partition("\n")[0])

    def tell(self, grade, text):
        # type: (str, str) -> None
        text = self._supervisor.log.secrets.hide(text.strip())
        journal.remark(self._supervisor.state.journal, "rehearsal", grade=grade, text=text)

    def admits(self, step):
        # type: (Step) -> bool
        """A step stands on all before it, unless it says on which. Nobody waits for a bootstrap to hear of a fault."""
        if not self.is_open:
            return True
        is_in_vain = self.missed.intersection(step["stands_on"]) if "stands_on" in step else self.is_blocked
        if is_in_vain or (self.problems and step.get("bootstrap")):
            self._miss(step)
        return step["name"] not in self.missed

    def fail(self, step, error):
        # type: (Step, FleetError) -> None
        self._miss(step)
        for one in each_of(error):
            self.found(one)

    def conclude(self):
        # type: () -> None
        """Raises all the problems as one."""
        self.is_open = False
        if len(self.problems) == 1:
            raise self.problems[0]
        if self.problems:
            lines = ["The rehearsal found %d problems:" % len(self.problems)]
            for number, error in enumerate(self.problems[:_MOST_PROBLEMS], 1):
                own = error.cause.splitlines() + _evidence(error) + ["Remedy: " + error.remedy] * bool(error.remedy)
                lines += ["%d. %s" % (number, own[0])] + ["     " + line for line in own[1:]]
            steps = ", ".join(sorted({error.details["step"] for error in self.problems}))
            raise FleetError("\n".join(lines), "Mend these and run the same command again.", step=steps)

    def _miss(self, step):
        # type: (Step) -> None
        self.missed.add(step["name"])
        self.is_blocked |= not step.get("is_aside")


def each_of(error):
    # type: (FleetError) -> List[FleetError]
    """A tool that went on after an error has the others under `more`."""
    return [error] + list(error.details.pop("more", []))


def _evidence(error):
    # type: (FleetError) -> List[str]
    return [line for line in error.details.get("diagnosis", {}).get("evidence", []) if line != error.cause]
