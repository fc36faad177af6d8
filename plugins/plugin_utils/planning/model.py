"""What is planned for one host. These hold the user's flags and URLs, so a task that returns them has no_log."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..records import Data, Problem
from ..rollouts.model import Installed

# One of a job's steps. Its `kind` names the function on the board that runs it; see module_utils/jobs/runner.py.
Step = Data


@dataclass(frozen=True)
class Account:
    name: str
    home: str
    exists: bool
    is_login: bool
    gpu_groups: tuple[str, ...] = ()


@dataclass(frozen=True)
class Packages:
    """The options of the packages role."""

    names: tuple[str, ...] = ()
    manage: bool = True
    lock_timeout: int = 1800
    mirror: str = ""


@dataclass(frozen=True)
class Cuda:
    """The toolkit at `path`, and the `archives` and `packages` that are yet to bring it."""

    path: str
    lease: str
    runtime: dict[str, str]
    packages: tuple[str, ...]
    archives: tuple[Data, ...]
    # The cuda role's variables, by which the outcome is checked.
    request: Data
    downloads: str
    grace_seconds: int


@dataclass(frozen=True)
class Needs:
    """What must be there before a job or an install. `tasks` names the files of the role `stages` that provide it."""

    user: Account
    tasks: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    packages: Packages = Packages()
    swap: Data | None = None
    cuda: Cuda | None = None


@dataclass(frozen=True)
class File:
    """For a job: a pinned `source`, or a `path` on the controller, which may be missing and else `replaces` a file.

    It may also be packed on delivery: from a folder's `snapshot`, or from `stored` results, with a folder for `wheels`.
    """

    name: str
    source: Data | None = None
    path: str = ""
    replaces: str = ""
    snapshot: str = ""
    stored: tuple[str, ...] = ()
    wheels: str = ""


@dataclass(frozen=True)
class Machine:
    """The host that build_on names, and how a module runs there."""

    name: str
    user: Account
    python: str
    needs_su: bool = False


@dataclass(frozen=True)
class Copy:
    """A board's system in a `folder` of a big machine. See module_utils/copies."""

    machine: Machine
    folder: str
    # What is taken whole, besides the system software.
    paths: tuple[str, ...]
    packages: tuple[str, ...]
    optional_packages: tuple[str, ...]
    board_python: str
    # The board's architecture, where it is not the machine's.
    emulates: str
    has_cross_tools: bool
    is_another_x86: bool
    toolkit: str
    capability: str
    # What the build needs beside the copy.
    disk_mb: int
    # For the manifest.
    facts: Data


@dataclass(frozen=True)
class Job:
    state_dir: str
    downloads: str
    steps: tuple[Step, ...]
    files: tuple[File, ...] = ()
    key: str = ""
    # The recipe's work folder and what goes into it. A job that only provides a tool has none.
    work: Data | None = None
    # The state folders of other jobs that must not run at the same time.
    neighbours: tuple[str, ...] = ()
    lease: str = ""
    # Of the variables that a remedy names.
    prefix: str = ""
    secrets: tuple[str, ...] = ()
    # Files of the host to keep on the controller when the job has ended, and where.
    keepsakes: dict[str, str] = field(default_factory=dict)
    # The variables that the roles publish, such as bazel_path.
    facts: Data = field(default_factory=dict)
    copy: Copy | None = None


@dataclass(frozen=True)
class Install:
    """From the store, or else the `artifacts` under `root` on the host."""

    name: str
    dest: str
    smoke_test: str
    python: str = ""
    packages: tuple[str, ...] = ()
    environment: Data = field(default_factory=dict)
    test_files: dict[str, str] = field(default_factory=dict)
    cuda: dict[str, str] = field(default_factory=dict)
    root: str = ""
    artifacts: tuple[Data, ...] = ()
    python_packages: tuple[str, ...] = ()
    pip_environment: dict[str, str] = field(default_factory=dict)
    state_dir: str = ""
    # The result may hold what its build was given, and print that in its smoke test.
    secrets: tuple[str, ...] = ()


@dataclass(frozen=True)
class Identity:
    """Which result a build gives. `parts` is what the key stands for, in the form that may be shown."""

    name: str
    key: str
    parts: Data
    # Equal for builds that differ at most in what a compiler's path leads to, which a host may be unable to tell.
    likeness: str = ""
    is_certain: bool = True
    # The same under release 0.2.0, and the inputs that its key missed and that are not as that release shipped them.
    former_key: str = ""
    former_parts: Data = field(default_factory=dict)
    missed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Build:
    """One recipe on one host. `job` is None where problems stand in its way, and `install` where none is wanted."""

    # What the inventory calls it, and the recipe that was chosen for that.
    references: tuple[str, ...]
    identity: Identity
    job: Job | None
    job_needs: Needs
    install: Install | None
    install_needs: Needs
    # How the host's last job for this recipe stands: none, begun, busy (with other settings) or ready (this very job).
    work: str = "none"


@dataclass(frozen=True)
class Elsewhere:
    """A host's builds as the machine in its build_on would make them."""

    machine: str
    builds: tuple[Build, ...] = ()
    problems: tuple[Problem, ...] = ()
    lines: tuple[str, ...] = ()
    # What a bug report must leave out.
    private: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class HostPlan:
    builds: tuple[Build, ...] = ()
    problems: tuple[Problem, ...] = ()
    # Those that also stop a host that only installs.
    install_problems: tuple[Problem, ...] = ()
    lines: tuple[str, ...] = ()
    install_lines: tuple[str, ...] = ()
    # build_builder, where it is set.
    wish: bool | None = None
    cores: int = 1
    memory_mb: int = 0
    # By recipe, also what no recipe of the host gives.
    installed: dict[str, Installed] = field(default_factory=dict)
    # The path of build_after_install.
    after_install: str = ""
    elsewhere: Elsewhere | None = None

    def build(self, position: int, machine: str = "") -> Build:
        return (self.elsewhere.builds if machine and self.elsewhere else self.builds)[position]
