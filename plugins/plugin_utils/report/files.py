"""A run's JSON file and HTML page."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from itertools import count
from pathlib import Path

import jinja2

from ...module_utils.files import read_text, write_atomically
from ...module_utils.sizes import format_size
from ..planning.wording import some_of
from . import chart, views
from .outcome import Run
from .progress import duration

FORMAT = 1


def new_stem(run: Run, folder: Path) -> str:
    """For the files of one report."""
    folder.mkdir(parents=True, exist_ok=True)
    start = folder / f"{re.sub(r'[-:]', '', run.started_at[:19])}-{run.playbook}"
    stems = (f"{start}-{number}" for number in count(os.getpid()))
    return next(stem for stem in stems if not any(os.path.lexists(stem + end) for end in (".json", ".html", ".txt")))


def write_report(run: Run, stem: str) -> Path:
    """The page's path. The JSON file is beside it."""
    write_atomically(f"{stem}.json", json.dumps({"format": FORMAT, **vars(run)}, default=vars) + "\n")
    write_atomically(f"{stem}.html", page(run))
    return Path(f"{stem}.html")


def collection_version() -> str:
    """An installed collection has a manifest in place of its galaxy.yml."""
    top = Path(__file__).resolve().parents[3]
    texts = [read_text(str(top / name)) or "" for name in ("galaxy.yml", "MANIFEST.json")]
    return "".join(re.findall(r'(?m)^\s*"?version"?: *"?([\w.+-]+)', "\n".join(texts))[:1])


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
