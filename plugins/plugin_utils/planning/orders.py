"""A job as it crosses to the board. Pure."""

from __future__ import annotations

import json
from dataclasses import dataclass

from ...module_utils.jobs.status import REHEARSAL
from ..records import Data, to_data
from .key import digest
from .model import Job, Step

FORMAT = 1
# Like all that follows the share, these serve only the result.
_NOT_FOR_A_HELPER = ("toolchain", "gather", "decoder", "rehearse")


@dataclass(frozen=True)
class Share:
    """Compiles are dealt out like cards. This host gets these `turns` of every round `of` so many."""

    turns: tuple[int, ...]
    of: int
    is_helper: bool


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


def order_for(job: Job, share: Share | None = None, proxy: Data | None = None, cache_url: str = "") -> Data:
    """A helper's job is nothing but its share."""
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
