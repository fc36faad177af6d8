"""A run's JSON file and HTML page."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from itertools import count
from pathlib import Path

import jinja2

from ...module_utils.files import write_atomically
from ...module_utils.sizes import format_size
from ..planning.wording import some_of
from . import chart, views
from .outcome import Run
from .progress import duration

FORMAT = 1


def write_report(run: Run, folder: Path) -> Path:
    """The page's path. The JSON file is beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    start = folder / f"{re.sub(r'[-:]', '', run.started_at[:19])}-{run.playbook}"
    stems = (f"{start}-{number}" for number in count(os.getpid()))
    stem = next(stem for stem in stems if not any(os.path.lexists(stem + suffix) for suffix in (".json", ".html")))
    write_atomically(f"{stem}.json", json.dumps({"format": FORMAT, **vars(run)}, default=vars) + "\n")
    write_atomically(f"{stem}.html", page(run))
    return Path(f"{stem}.html")


def page(run: Run) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters.update(duration=duration, size=format_size, some_of=some_of)
    return environment.from_string(Path(__file__).with_name("page.html.j2").read_text("utf-8")).render(
        run=run,
        views=views,
        chart=chart,
        outcomes=Counter(host.state or host.outcome for host in run.hosts.values()),
        # Among 200 hosts, the few that matter come first.
        hosts=sorted(run.hosts.values(), key=lambda host: (host.outcome == "ok", not host.duty)),
    )
