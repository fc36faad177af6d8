"""The manual's tutorial, command by command, with an installed copy."""

import json
import re
import subprocess

import lab
from support import hello, site, terminal


def test_the_tutorial_does_what_it_says(tmp_path):
    blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", (lab.REPOSITORY / "docs/tutorial.md").read_text())
    environment = {**terminal.environment(), "ANSIBLE_COLLECTIONS_PATH": str(site.installed_copy(tmp_path))}
    (folder := tmp_path / "empty").mkdir()
    with lab.hosts(hello.builder("first"), lab.Spec("second")) as hosts:
        for kind, text in blocks:
            if kind == "sh":
                done = subprocess.run(
                    ["bash", "-ec", text], cwd=folder, env=environment, input="", capture_output=True, text=True
                )
                assert done.returncode == 0, done.stdout[-6000:] + done.stderr
            else:
                assert re.findall(rf"(?m)^(?:first|second)\b.*\n?\b{text.strip()}$", done.stdout)[1:], done.stdout[
                    -3000:
                ]
            if "cd fleet" in text:
                # In place of the addresses that the reader is told to put in.
                (variables := (folder := folder / "fleet") / "host_vars").mkdir()
                for host, builds in zip(hosts, ("yes", "no"), strict=True):
                    (variables / f"{host.name}.json").write_text(
                        json.dumps({**host.variables(), "build_builder": builds})
                    )
