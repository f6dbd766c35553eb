"""A simulated flight's summary.json and report.html."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from trailpilot.control.supervisor import Mode
from trailpilot.files import new_folder, require_unused, write_json
from trailpilot.recording import page
from trailpilot.recording.annotate import annotate
from trailpilot.sim.flight_log import Tick
from trailpilot.sim.simulation import Simulation
from trailpilot.sim.world import World

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS = {Mode.AUTO: "tab:blue", Mode.HOLD: "tab:red", Mode.MANUAL: "tab:orange"}
FIGURES = {
    "outcome": "outcome",
    "distance_m": "flown by camera, m",
    "interventions": "interventions",
    "takeover_requests": "takeover requests",
    "collisions": "collisions",
    "mean_speed_mps": "mean speed, m/s",
    "cross_track_rms_m": "cross-track RMS, m",
}


def flight_folder(out: str, world: World) -> Path:
    """Makes `out`, or a new folder under flights/ if it is empty text."""
    if not out:
        return new_folder(Path("flights", f"{time.strftime('%Y%m%d-%H%M%S')}-{world.name.replace(' ', '-')}"))
    require_unused(Path(out))
    Path(out).mkdir(parents=True, exist_ok=True)
    return Path(out)


def write_flight(folder: Path, simulation: Simulation, threshold: float) -> str:
    """Returns what to tell the user: the result, then the report's path."""
    world, log, summary = simulation.world, simulation.log, simulation.summary()
    write_json(folder / "summary.json", summary)
    sections = {"Result": page.table(list(FIGURES.values()), [[summary[key] for key in FIGURES]])}
    if log.ticks:
        sections["Track"] = page.plot(_track(world, log.ticks), "The drone's track over the trail")
        sections["Over time"] = page.plot(_timeline(log.ticks, threshold), "Commands, uncertainty and offset over time")
        sections["Frames: the turn in blue, the sidestep in amber, uncertainty top right"] = page.gallery(
            (annotate(image, tick.status.command, tick.status.uncertainty, threshold, tick.status.mode), _caption(tick))
            for tick, image in log.snapshots
        )
    look, settings = world.look, simulation.settings.simulator
    conditions = (
        f"Simulated in Gazebo: {world.trail.length:g} m of {look.surface} trail, {look.width:g} m wide; {look.season}, "
        f"{'sunny' if look.sunny else 'overcast'}; {settings.video_delay:g} s of video delay, "
        f"{settings.gusts:g} m/s gusts."
    )
    page.write_page(folder / "report.html", f"Trailpilot flight: {world.name}", conditions, sections)
    result = "; ".join(f"{name}: {summary[key]}" for key, name in FIGURES.items())
    return f"{result}\nReport: {(folder / 'report.html').resolve()}"


def _caption(tick: Tick) -> str:
    _, request, command, uncertainty = tick.status
    steering = f"vy {command.vy:+.2f} m/s, wz {command.wz:+.2f} rad/s, uncertainty {uncertainty:.2f}"
    return f"{tick.time:.1f} s, {tick.s:.0f} m: {steering}" + (f"; {request}" if request else "")


def _figure(height: float) -> "Figure":
    from matplotlib.figure import Figure  # slow to import, and the flight should not wait for it

    return Figure((10, height), layout="constrained")


def _track(world: World, ticks: list[Tick]) -> "Figure":
    trail = world.trail
    low, high = trail.points.min(axis=0) - 6, trail.points.max(axis=0) + 6
    figure = _figure(float(np.clip(1 + 9 * (high - low)[1] / (high - low)[0], 2.5, 7)))
    axes = figure.subplots()
    left, right = (trail.point(trail.s, side * world.half_width(trail.s)) for side in (1, -1))
    axes.fill(*np.vstack([left, right[::-1]]).T, color="#d9cdb8", label="trail")
    axes.plot(*world.trees.xy.T, ".", markersize=4, color="#7fa373", label="trunks")
    fences = np.pad(world.fences, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
    axes.plot(*fences.T, color="#7a6248", linewidth=0.8, label="fences" if len(fences) else None)
    for mode, colour in COLOURS.items():
        xy = np.array([(tick.x, tick.y) if tick.status.mode == mode else (np.nan, np.nan) for tick in ticks])
        axes.plot(
            *xy.T, color=colour, label=mode, linewidth=1.4, marker="o" if mode == Mode.HOLD else None, markersize=4
        )
    for name, s in {"start": 0.0, "finish": trail.length}.items():
        axes.annotate(name, tuple(trail.point(s)), (0, 16), textcoords="offset points", arrowprops={"arrowstyle": "-"})
    axes.set(aspect="equal", xlabel="x, m", ylabel="y, m", xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    figure.legend(loc="outside upper center", ncols=6, frameon=False)
    return figure


def _timeline(ticks: list[Tick], threshold: float) -> "Figure":
    figure = _figure(7)
    times = [tick.time for tick in ticks]
    vx, vy, wz = np.array([tick.status.command for tick in ticks]).T
    series = {
        "vx, m/s": vx,
        "vy, m/s": vy,
        "wz, rad/s": wz,
        "uncertainty": [tick.status.uncertainty for tick in ticks],
        "left of centre, m": [tick.left for tick in ticks],
    }
    for axes, (label, values) in zip(figure.subplots(len(series), sharex=True), series.items(), strict=True):
        axes.plot(times, values, linewidth=1)
        axes.axhline(0, color="#bbb", linewidth=0.6)
        axes.set_ylabel(label)
        for mode in (Mode.HOLD, Mode.MANUAL):
            during = [tick.status.mode == mode for tick in ticks]
            axes.fill_between(
                times, 0, 1, during, color=COLOURS[mode], alpha=0.15, transform=axes.get_xaxis_transform()
            )
    figure.axes[3].axhline(threshold, color="tab:red", linestyle="--", linewidth=0.8, label="takeover threshold")
    figure.axes[3].set_ylim(0, 1)
    figure.axes[3].legend(loc="upper right", frameon=False)
    figure.axes[-1].set_xlabel("simulated time, s")
    return figure
