"""A job as it crosses to the board. Pure."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from ...module_utils.jobs.status import REHEARSAL
from ..records import Data, to_data
from .key import digest
from .model import Job, Step
from .steps import SYSTEM_PATH
from .steps import step as new_step

FORMAT = 1
# Like all that follows the share, these serve only the result.
_NOT_FOR_A_HELPER = ("toolchain", "gather", "decoder", "rehearse")


@dataclass(frozen=True)
class Share:
    """Bazel's compiles are dealt out like cards. This host gets these `turns` of every round `of` so many.

    Under any other tool, the builder sends compiles to the `helpers` as they have room. A helper has only itself there.
    """

    turns: tuple[int, ...]
    of: int
    is_helper: bool
    helpers: tuple[str, ...] = ()


def digest_of(job: Job) -> str:
    """Tells whether a running job is this one. A bootstrap's flags follow the cores, which a power mode changes.

    What is supplied follows the host's own programs, which the job's packages may have changed. A rehearsal changes
    no result.
    """
    own = [step for step in job.steps if not (step["name"].startswith("supply-") or step.get("rehearses"))]
    steps = [{name: value for name, value in step.items() if name != "bootstrap"} for step in own]
    return REHEARSAL * only_rehearses(job) + digest([job.key, steps])


def only_rehearses(job: Job) -> bool:
    return bool(job.steps and job.steps[-1].get("rehearses"))


def order_for(
    job: Job, share: Share | None = None, proxy: Data | None = None, cache_url: str = "", helpers: Sequence[Data] = ()
) -> Data:
    """A helper's job is nothing but its share. Each of the `helpers` has a host, an address, a port and a token."""
    order = _order(job, share, proxy, cache_url)
    if not share or any(step["name"] == "share" for step in job.steps):
        return order
    if not share.is_helper:
        return {**order, "helpers": list(helpers)}
    limits = [step["memory_limit_mb"] for step in job.steps if step["name"] == "compile"]
    serve = new_step("help", "help", "helping", path=SYSTEM_PATH, memory_limit_mb=limits[0], **helpers[0])
    return {**order, "steps": [serve], "work": None, "digest": f"share-{digest(serve)}"}


def _order(job: Job, share: Share | None, proxy: Data | None, cache_url: str) -> Data:
    steps = [step for step in job.steps if share or not step["name"].startswith("share")]
    is_helper = share is not None and share.is_helper
    if is_helper:
        last = max((at for at, step in enumerate(steps) if step["name"] == "share"), default=-1)
        steps = [step for step in steps[: last + 1] if step["name"] not in _NOT_FOR_A_HELPER]
    order = to_data(
        {name: getattr(job, name) for name in ("state_dir", "downloads", "key", "work", "neighbours", "copy")}
    )
    return {
        **order,
        "format": FORMAT,
        "digest": f"share-{digest([digest_of(job), to_data(share)])}" if is_helper else digest_of(job),
        "steps": [_dealt(step, share) if share and step["name"] == "share-rule" else step for step in steps],
        "lease": job.lease,
        "prefix": job.prefix,
        "secrets": list(job.secrets),
        "proxy": proxy or {},
        "cache_url": cache_url,
    }


def _dealt(step: Step, share: Share) -> Step:
    texts = {path: text.replace("@TURNS@", json.dumps(share.turns)) for path, text in step["texts"].items()}
    return {**step, "texts": {path: text.replace("@OF@", str(share.of)) for path, text in texts.items()}}
