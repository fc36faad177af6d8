"""How a run ends: the table, the failures, and the page as Chromium shows it."""

import codecs
import json
import re
import subprocess

import lab
import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor.timeline import Point, Timeline
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.planning.wording import as_one
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.records import Problem
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.report import files, terminal, views
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.report.outcome import Outcome, Run, problem_in
from support import miniature
from support.tasks import recap, run_playbook

MARKUP = "<script>document.title = 'ran'</script><img src=x>"
# Reports on the page from beside it, since the page itself may run no script.
VIEWER = """<iframe src="page.html" width="1100" height="800" onload="
  const page = this.contentDocument, all = (selector) => page.querySelectorAll(selector).length;
  document.body.textContent = JSON.stringify({
    text: page.body.textContent, active: all('script, img, link, [href], [src]'), charts: all('svg polygon'),
    overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth, height: page.body.scrollHeight,
  }).replace(/[<>&]/g, (sign) => '\\\\u00' + sign.charCodeAt(0).toString(16))"></iframe>"""


def in_chromium(html, folder):
    lab.require("chromium", "fonts-dejavu-core")
    (folder / "page.html").write_text(html)
    (folder / "viewer.html").write_text(VIEWER)
    options = ["--headless", "--no-sandbox", "--allow-file-access-from-files", f"--user-data-dir={folder}/profile"]
    argv = ["unshare", "--net", "chromium", *options, "--dump-dom", f"file://{folder}/viewer.html"]
    return json.loads(re.search(r"<body>(.*})", subprocess.run(argv, capture_output=True, text=True).stdout)[1])


def test_a_failed_run_ends_with_each_cause_and_leaves_a_report_that_status_agrees_with(tmp_path):
    slip = {"name": "slip", "files": ["matmul.cc"], "content": f"#error {MARKUP} {{{{ 1 + 1 }}}}\n"}
    (tmp_path / "slip.yml").write_text(f"extends: {miniature.RECIPE}\nfixups: [{json.dumps(slip)}]")
    variables = miniature.variables(build_recipe=tmp_path / "slip.yml", build_report_dir=tmp_path / "reports")
    with lab.hosts(lab.Spec("able", packages=["g++"]), lab.Spec("idle"), lab.Spec("off")) as hosts:
        hosts[2].power_cut()
        output = run_playbook("build", hosts, **variables, swap_sise="1G").stdout
        status = run_playbook("status", hosts[:2]).stdout

    ending = output.partition("FLEET ***")[2]
    assert re.search(
        r"^able +x86_64.* slip-\w+ +FAILED.*\nidle .* not reached.*\noff .* UNREACHABLE$", ending, re.MULTILINE
    ), output
    assert re.search(
        r"^able: The build failed.\n(    .*\n)+  Remedy: .*\n  Log: /home/\S+/build.log", ending, re.MULTILINE
    )
    assert f"#error {MARKUP} {{{{ 1 + 1 }}}}" in ending
    assert "idle: able failed to build slip: The build failed.\n  Remedy: See the builder's own failure." in ending
    assert "off: The host cannot be reached." in ending
    assert "Did you mean 'swap_size'?" in " ".join(output.split())

    [stored] = (tmp_path / "reports").glob("*.json")
    assert json.loads(stored.read_text())["hosts"]["able"]["failures"][0]["kind"] == "source_compile_error"
    shown = in_chromium(stored.with_suffix(".html").read_text(), tmp_path)
    assert (MARKUP in shown["text"], shown["active"], shown["charts"], shown["overflow"]) == (True, 0, 4, False)

    assert re.search(r"^able .* slip-build failed\nidle .* idle$", status, re.MULTILINE), status
    assert "able: The build failed." in status
    assert [count["changed"] for count in recap(status).values()] == [0, 0]


def test_200_hosts_with_one_failure_fit_on_a_screen_or_two(tmp_path):
    run = Run("install", "2027-01-01T00:00:00")
    problem = problem_in({"msg": "Halted.\x1b]0;title\x07", "stderr": "x" * 5000})
    for number in range(200):
        run.note(f"{MARKUP}-{number}", Outcome(failures=(problem,), outcome="failed"))
    shown = in_chromium(files.page(run), tmp_path)
    assert (f"{MARKUP}-199" in shown["text"], shown["active"], shown["overflow"]) == (True, 0, False)
    assert shown["height"] < 1600
    [failure] = views.failures(run)
    assert "and 192 more: Halted.]0;title\n" in terminal.failure(*failure)


def test_preflights_problems_stay_one_list():
    problem = as_one([Problem("No room.", "Free some."), Problem("No sudo.", "Allow it.")])
    assert terminal.failure(["a"], problem).splitlines()[:4] == [
        "a: Preflight found this in the way:",
        "    1. No room.",
        "       Free some.",
        "    2. No sudo.",
    ]


def test_a_timeline_of_40_hours_is_small_keeps_its_peak_and_tells_the_time_left():
    timeline = Timeline()
    for second in range(40 * 3600):
        timeline.add(Point(second, 3000 if second == 70_001 else 1000, 0, 4, 0, 5000 + second // 10))
    assert 200 <= len(timeline.points) <= 400
    assert max(point.memory_mb for point in timeline.points) == 3000
    assert timeline.time_left_s(total=5000 + 14400 + 360, since_s=0) == pytest.approx(3600, rel=0.01)


def test_a_byte_order_mark_in_an_inventory_is_named(tmp_path):
    (tmp_path / "hosts.ini").write_bytes(codecs.BOM_UTF8 + b"[boards]\r\nhere ansible_connection=local\r\n")
    argv = ["ansible-playbook", "-i", tmp_path / "hosts.ini", lab.REPOSITORY / "plan.yml"]
    done = subprocess.run(argv, env=lab.environment(), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert "hosts.ini starts with a byte order mark" in done.stdout
