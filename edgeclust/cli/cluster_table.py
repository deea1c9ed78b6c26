"""What `edgeclust cluster` found, for the terminal."""

import math
from collections.abc import Sequence

from edgeclust.cli.cluster_passes import Tally
from edgeclust.cli.terminal import cell, console, table
from edgeclust.clustering import Clusterer
from edgeclust.records.summaries import Mode
from edgeclust.text import counted, number, printable

LISTED = 100
FIXED_WIDTH = 30  # of the columns before the features
GAP = 3
FEW_ROWS = 50


def print_clusters(model: Clusterer, names: Sequence[str], tally: Tally) -> None:
    out = console()
    modes = sorted(model.clusters(), key=lambda mode: (-tally.counts[mode.id], mode.id))
    out.print(cell(_headline(model, len(names), len(modes), tally), "bold"))
    if modes:
        listed = modes[:LISTED]
        columns = [_column(listed, axis) for axis in range(len(names))]
        shown = _fitting(names, columns, telling_axes(modes, len(names)), out.width - FIXED_WIDTH)
        listing = table(">Cluster", ">Rows", ">Share", *[f">{names[axis]}" for axis in shown])
        for place, mode in enumerate(listed):
            rows = tally.counts[mode.id]
            cells = [str(mode.id), f"{rows:,}", f"{rows / tally.rows:.1%}"]
            listing.add_row(*map(cell, cells + [columns[axis][place] for axis in shown]))
        out.print(listing)
        legend = "Values are mean ± standard deviation" + (", at the stream's end." if tally.every else ".")
        if len(shown) < len(names):
            legend += f" Of {len(names)} columns, the {len(shown)} that best tell clusters apart are shown."
        if len(modes) > LISTED:
            legend += f" The {LISTED} largest clusters are listed."
        out.print(cell(legend, "dim"))
    for remark in _remarks(modes, len(names), tally):
        out.print(remark)


def telling_axes(modes: Sequence[Mode], dimensions: int) -> list[int]:
    """All axes, from the one on which most of the variance lies between clusters."""

    def share_between(axis: int) -> float:
        known = [mode for mode in modes if not math.isnan(mode.center[axis])]
        total = sum(mode.weight for mode in known)
        middle = sum(mode.weight * mode.center[axis] for mode in known) / (total or 1)
        between = sum(mode.weight * (mode.center[axis] - middle) ** 2 for mode in known)
        within = sum(mode.weight * mode.spread[axis] ** 2 for mode in known)
        return between / (between + within) if between + within else -1.0

    return sorted(range(dimensions), key=share_between, reverse=True)


def _headline(model: Clusterer, dimensions: int, clusters: int, tally: Tally) -> str:
    found = counted(clusters, "cluster") + (" at the end" if tally.every else "")
    outliers = tally.counts[-1] - tally.empty
    return (
        f"{model.title}: {counted(tally.rows, 'row')} of {counted(dimensions, 'column')}, {found}, "
        f"{counted(outliers, 'outlier')} ({outliers / tally.rows:.1%})"
    )


def _remarks(modes: Sequence[Mode], dimensions: int, tally: Tally) -> list[str]:
    remarks = []
    if tally.empty:
        remarks.append(f"Labelled -1 for having no value: {counted(tally.empty, 'row')}.")
    if ended := tally.rows - tally.counts[-1] - sum(tally.counts[mode.id] for mode in modes):
        remarks.append(f"In clusters that have since ended or merged: {counted(ended, 'row')}.")
    if len(modes) < 2:
        remark = "No groups stand apart in these rows."
        if tally.rows < FEW_ROWS:
            remark += " There may be too few to tell."
        elif dimensions > 2:
            remark += " Columns that hold only noise can hide groups; --ignore leaves one out."
        remarks.append(remark)
    return remarks


def _column(modes: Sequence[Mode], axis: int) -> list[str]:
    """To the same decimals, which show two digits of the typical deviation."""
    known = [(mode.center[axis], mode.spread[axis]) for mode in modes if not math.isnan(mode.center[axis])]
    spreads = sorted(spread for centre, spread in known if spread > 1e-12 * abs(centre))
    largest = max((abs(centre) + spread for centre, spread in known), default=0.0)
    decimals = max(0, 1 - math.floor(math.log10(spreads[len(spreads) // 2]))) if spreads else None

    def text(value: float) -> str:
        if decimals is None or decimals > 9 or largest >= 1e15:
            return number(value, 6)
        return f"{value:z.{decimals}f}"

    width = max((len(text(spread)) for _, spread in known), default=0)
    pairs = [(mode.center[axis], mode.spread[axis]) for mode in modes]
    return ["" if math.isnan(mean) else f"{text(mean)} ± {text(spread):>{width}}" for mean, spread in pairs]


def _fitting(names: Sequence[str], columns: list[list[str]], preferred: list[int], room: int) -> list[int]:
    """As many of the preferred axes as there is room for, in the file's order."""
    shown: list[int] = []
    for axis in preferred:
        room -= GAP + max(map(len, [printable(names[axis]), *columns[axis]]))
        if room < 0 and shown:
            break
        shown.append(axis)
    return sorted(shown)
