"""A running job's line in the terminal."""

from __future__ import annotations

from typing import Any

from ...module_utils.sizes import format_size


def duration(seconds: int) -> str:
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def progress_line(host: str, label: str, progress: dict[str, Any]) -> str:
    return f"[{host}] {label}: {progress_words(progress)}"


def progress_words(progress: dict[str, Any]) -> str:
    parts = [duration(progress["elapsed_s"]), progress["stage"]]
    if progress.get("total"):
        parts.append(f"{progress['done']}/{progress['total']} actions")
    if progress["running"] or progress["held"]:
        waiting = f", {progress['waiting']} waiting" if progress.get("waiting") else ""
        parts.append(f"{progress['running']} running, {progress['held']} held{waiting}")
    parts.append(f"memory {format_size(progress['memory_mb'])}")
    if progress["swap_mb"]:
        parts.append(f"swap {format_size(progress['swap_mb'])}")
    if progress.get("temperature_c") is not None:
        parts.append(f"{progress['temperature_c']} C")
    if progress.get("throttled"):
        parts.append("throttled by heat")
    if progress.get("left_s"):
        minutes = progress["left_s"] / 60
        parts.append(f"about {minutes / 60:.1f} h left" if minutes >= 90 else f"about {max(minutes, 1):.0f} min left")
    return " | ".join(parts)
