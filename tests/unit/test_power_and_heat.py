"""A Jetson's power modes and thermal files, in the formats that NVIDIA documents."""

import pytest
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor import reporter, thermal
from ansible_collections.edgebuild.fleet.plugins.module_utils.governor.model import Decision, Sample
from ansible_collections.edgebuild.fleet.plugins.module_utils.power import modes
from ansible_collections.edgebuild.fleet.plugins.plugin_utils.report.progress import progress_line
from support.jetson_tools import configuration


@pytest.mark.parametrize(
    ("table", "current", "faster"),
    [
        ([("MAXN", 4, -1), ("5W", 2, 918000)], 1, ["MAXN"]),
        ([("MAXN", 4, -1), ("5W", 2, 918000)], 0, []),
        (
            [("15W", 6, 1497600), ("25W", 6, 1344000), ("MAXN_SUPER", 6, -1), ("7W", 4, 960000)],
            1,
            ["MAXN_SUPER", "15W"],
        ),
        (
            [("15W_2CORE", 2, 1907200), ("15W_6CORE", 6, 1420800), ("20W_6CORE", 6, 1420800)],
            0,
            ["20W_6CORE", "15W_6CORE"],
        ),
        ([("MAXN", 4, -1)], 7, []),
    ],
)
def test_modes_are_ranked_by_cores_and_frequency(table, current, faster):
    assert [mode.name for mode in modes.faster_modes(modes.parse_modes(configuration(table)), current)] == faster


def test_the_current_mode_is_read_among_warnings():
    assert modes.current_mode("NVPM WARN: fan mode is not set!\nNV Power Mode: 5W\n1\nNVPM ERROR: 13\n") == 1
    assert modes.current_mode("NVPM WARN: power mode is not set!\n") is None


def write_sensors(folder, **devices):
    for device, (kind, value) in devices.items():
        (folder / device).mkdir(exist_ok=True)
        (folder / device / "type").write_text(f"{kind}\n")
        (folder / device / ("temp" if "zone" in device else "cur_state")).write_text(f"{value}\n")


def test_heat_leaves_out_false_sensors_and_fans(tmp_path):
    assert thermal.read_heat(str(tmp_path)) == (None, False)
    write_sensors(
        tmp_path,
        thermal_zone0=("CPU-therm", 71500),
        thermal_zone1=("PMIC-Die", 100000),
        thermal_zone2=("cv0-thermal", -256000),
        thermal_zone3=("gpu-thermal", ""),
        cooling_device0=("pwm-fan", 3),
        cooling_device1=("cpu-balanced", 0),
    )
    assert thermal.read_heat(str(tmp_path)) == (71, False)
    write_sensors(tmp_path, cooling_device1=("cpu-balanced", 12))
    assert thermal.read_heat(str(tmp_path)) == (71, True)


def test_throttling_is_counted_and_shown(tmp_path, monkeypatch):
    monkeypatch.setattr(reporter, "read_heat", lambda: thermal.read_heat(str(tmp_path)))
    watch = reporter.Reporter(str(tmp_path / "progress.json"), started_at=0)
    watch.progress["stage"] = "pass 1"
    for second in range(1, 61):
        write_sensors(tmp_path, thermal_zone0=("CPU-therm", 97000), cooling_device0=("cpufreq-cpu0", int(second > 30)))
        watch.report(Sample(second, 4, [], 300, 0, 0, 0, False, []), Decision(set(), set(), [], False, False))
    assert watch.throttled_s == 30
    assert progress_line("nano", "bazel", watch.progress).endswith("memory 300 MB | 97 C | throttled by heat")
