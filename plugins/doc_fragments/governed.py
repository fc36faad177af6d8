"""The options of every job that runs under the governor."""


class ModuleDocFragment:
    DOCUMENTATION = """
options:
  environment:
    description:
      - Variables for the job, on top of the module's own. Booleans become V(1) and V(0).
      - E(TMPDIR) defaults to a folder in O(state_dir) that is emptied afterwards.
      - C(EDGEBUILD_LAUNCHER=no) runs the job without the governor's launcher, and so without its E(LD_PRELOAD).
    type: dict
    default: {}
  memory_limit:
    description:
      - The most resident memory that the supervisor and all the job's processes may have together,
        such as V(1800M) or V(4 GB). A bare number is MB.
      - Without it, the job gets what the host or its container can spare from moment to moment, and may use swap.
    type: raw
  lease:
    description:
      - A file or folder on which the job holds a shared lock from start to end, such as the C(cuda_lease) of the
        C(cuda) role.
    type: path
  state:
    description:
      - V(built) starts the job or joins the running one, then waits for it and shows its progress.
      - V(started) starts or joins, and returns at once.
      - V(stopped) ends the job in O(state_dir), keeping its finished work.
    type: str
    choices: [built, started, stopped]
    default: built
  run_id:
    description:
      - The C(run_id) that O(state=started) returned. The task then reports that run, even if it has ended,
        instead of starting another.
      - Waiting holds one of Ansible's forks. To build on more hosts than there are forks, start in one task
        and wait in the next.
    type: str
  wait_seconds:
    description:
      - Stop waiting after this long, and return with C(running=true). The job goes on.
    type: int
  secrets:
    description:
      - Texts of four characters or more to mask in the job's logs and messages, and to keep off Bazel's command line.
      - The credentials of a URL, and a value with a name such as C(API_TOKEN) or C(--password), need not be listed.
    type: list
    elements: str
    default: []
    version_added: 0.3.0
  proxy:
    description:
      - Variables such as C(https_proxy). Unlike those of O(environment), they are no reason to run a job again.
      - By default, those for the host's C(build_proxy) and C(build_no_proxy).
    type: dict
    default: {}
    version_added: 0.3.0
attributes:
  check_mode:
    description: Can predict its changes without making them.
    support: partial
    details: Predicts no change where the same job last succeeded.
  diff_mode:
    description: Can show what it changed as a diff.
    support: none
"""
