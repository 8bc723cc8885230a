"""Prints the figures as Markdown."""

import statistics

from .bench import OURS, Comparison, SerialParts, fastest_peer
from .measure import median_wall
from .workloads import Allowance, Goal

HEADER = """\
| workload | input MiB | lines | engine | wall s (range) | CPU s | peak MiB | ratio |
| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: |"""


def ratio(comparison: Comparison, peer: str) -> float:
    """Returns the peer's median wall time over Fanfold's."""
    return median_wall(comparison.timings[peer]) / median_wall(comparison.timings[OURS])


def rows(comparison: Comparison) -> str:
    lines = []
    for name, timings in comparison.timings.items():
        walls = [timing.wall_seconds for timing in timings]
        spread = f"{min(walls):.2f}-{max(walls):.2f}" if len(walls) > 1 else "one run"
        workload = [comparison.workload.name, f"{comparison.input_bytes / 2**20:,.0f}", f"{comparison.result_lines:,}"]
        usage = [
            f"{statistics.median(timing.cpu_seconds for timing in timings):.1f}",
            f"{max(timing.peak_mib for timing in timings):,.0f}",
        ]
        # Only the client is measured there, and the cluster does the work.
        only_client = name == OURS and comparison.workload.place == "cluster"
        cells = [
            *(workload if name == OURS else ["", "", ""]),
            name,
            f"{median_wall(timings):.2f} ({spread})",
            *(["", ""] if only_client else usage),
            "" if name == OURS else f"{ratio(comparison, name):.2f}x",
        ]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def against_the_fastest(comparisons: list[Comparison]) -> str:
    """Returns a row for each workload that another engine ran, or nothing if there is none."""
    lines = []
    for comparison in comparisons:
        if peer := fastest_peer(comparison.workload, comparison.timings):
            ours, theirs = (median_wall(comparison.timings[name]) for name in (OURS, peer))
            lines.append(
                f"| {comparison.workload.name} | {ours:.2f} | {peer} | {theirs:.2f} | {ratio(comparison, peer):.2f}x |"
            )
    header = ["| workload | Fanfold s | fastest peer | peer s | ratio |", "| --- | ---: | --- | ---: | ---: |"]
    return "\n".join(header + lines) if lines else ""


def judge(comparison: Comparison, goal: Goal | Allowance) -> tuple[str, str, bool]:
    """Returns what was reached, what was wanted, and whether that is met. An alternative counts if its peer ran."""
    if isinstance(goal, Allowance):
        more = median_wall(comparison.timings[OURS]) - median_wall(comparison.timings[goal.peer])
        return f"{more:+.2f} s", f"under {goal.seconds:+g} s", more < goal.seconds
    times = ratio(comparison, goal.peer)
    reached, wanted, met = f"{times:.2f}x", f"{goal.ratio:.2g}x", times >= goal.ratio
    if goal.otherwise and goal.otherwise.peer in comparison.timings:
        other_reached, other_wanted, other_met = judge(comparison, goal.otherwise)
        peer = goal.otherwise.peer
        return f"{reached}; {other_reached} {peer}", f"{wanted} or {other_wanted} {peer}", met or other_met
    return reached, wanted, met


def goals(comparisons: list[Comparison]) -> str:
    """Returns a row for each goal whose peer ran, or nothing if there is none."""
    lines = []
    for comparison in comparisons:
        for goal in comparison.workload.goals:
            if goal.peer in comparison.timings:
                reached, wanted, met = judge(comparison, goal)
                verdict = "met" if met else "missed"
                lines.append(f"| {comparison.workload.name} | {goal.peer} | {reached} | {wanted}, {verdict} |")
    header = ["| workload | peer | reached | goal |", "| --- | --- | ---: | --- |"]
    return "\n".join(header + lines) if lines else ""


def serial_parts(figures: dict[str, SerialParts]) -> str:
    lines = ["| workload | plan s | commit s | CPU s | serial share |", "| --- | ---: | ---: | ---: | ---: |"]
    for name, parts in figures.items():
        plan, commit, cpu = parts.plan_seconds, parts.commit_seconds, parts.cpu_seconds
        lines.append(f"| {name} | {plan:.2f} | {commit:.2f} | {cpu:.1f} | {(plan + commit) / cpu:.1%} |")
    return "\n".join(lines)


def control_plane(figures: dict[str, dict[str, float]]) -> str:
    lines = ["| engine | tasks a second, 10,000-task job | ms for an 8-task job |", "| --- | ---: | ---: |"]
    for name, figure in figures.items():
        lines.append(f"| {name} | {figure['tasks_per_second']:,.0f} | {figure['small_job_milliseconds']:.0f} |")
    return "\n".join(lines)
