"""The picture of `edgeclust cluster`: the labelled points, beside what the model keeps of them."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from edgeclust.cli.cluster_passes import Tally
from edgeclust.cli.cluster_table import telling_axes
from edgeclust.clustering import Clusterer
from edgeclust.constants import LARGEST
from edgeclust.files.numbers import Floats
from edgeclust.records.summaries import Mode
from edgeclust.records.views import Picture
from edgeclust.text import printable

GREY = (0.55, 0.55, 0.55, 1.0)
PALETTE = [colormaps["tab20"](shade) for shade in (*range(0, 20, 2), *range(1, 20, 2)) if shade // 2 != 7]
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
NUMBERED = 60
LONGEST_NAME = 60
FAR = 3.0  # outliers further than this many times the clusters' span are left off the page


def draw(model: Clusterer, names: Sequence[str], tally: Tally) -> Figure:
    """On the two columns that best tell the clusters apart. A lone column is drawn against the row."""
    warnings.filterwarnings("ignore", "Glyph .* missing from")
    modes, picture = model.clusters(), model.picture(tuple(names))
    axes = sorted(telling_axes(modes, len(names))[:2])
    numbers, points, labels = tally.sample()
    points = np.where(np.isfinite(points), points.clip(-LARGEST, LARGEST), np.nan)
    places = points[:, axes] if len(axes) == 2 else np.column_stack([points[:, 0], numbers + 1])
    figure = Figure(figsize=(13, 6.2), dpi=110, layout="constrained")
    left, right = figure.subplots(1, 2, sharex=True, sharey=len(axes) == 2)

    _draw_points(left, places, labels)
    rows = f"{'The last ' if tally.sampled_rows < tally.rows else ''}{tally.sampled_rows:,} rows"
    left.set_title(
        rows + (f", of which {len(labels):,} are drawn" if len(labels) < tally.sampled_rows else "")
    )
    _draw_model(right, picture, axes)
    kind = "micro-clusters" if picture.kind == "network" else "cells"
    right.set_title(f"{model.title}: {len(picture.nodes):,} {kind}, {len(modes)} clusters")
    titles = [printable(names[axis])[:LONGEST_NAME] for axis in axes]
    for panel, fallback in ((left, "row"), (right, "weight")):
        panel.set_xlabel(titles[0], parse_math=False)
        panel.set_ylabel([*titles, fallback][1], parse_math=False)
    if len(axes) == 2:
        _number(left, modes, places, labels)
    return figure


def _colours(labels: Any) -> Floats:
    labels = np.asarray(labels, dtype=int)
    return np.array([*PALETTE, GREY])[np.where(labels < 0, -1, labels % len(PALETTE))]


def _draw_points(panel: Axes, places: Floats, labels: Any) -> None:
    known = np.isfinite(places).all(axis=1)
    inside, outside = places[known & (labels >= 0)], places[known & (labels < 0)]
    size = float(np.clip(30_000 / (1 + len(places)), 3, 25))
    panel.scatter(inside[:, 0], inside[:, 1], size, _colours(labels[known & (labels >= 0)]), linewidths=0)
    legend = "outliers"
    if len(inside):
        margin = FAR * np.ptp(inside, axis=0)
        near = ((outside >= inside.min(axis=0) - margin) & (outside <= inside.max(axis=0) + margin)).all(
            axis=1
        )
        if margin.all() and not near.all():
            outside, legend = outside[near], f"outliers ({np.sum(~near):,} more lie far off the page)"
    panel.scatter(outside[:, 0], outside[:, 1], size + 8, "0.25", marker="x", linewidths=0.6, label=legend)
    panel.figure.legend(loc="outside lower left", frameon=False)
    panel.set(xlim=panel.get_xlim(), ylim=panel.get_ylim())  # the model's panel follows


def _draw_model(panel: Axes, picture: Picture, axes: list[int]) -> None:
    if not picture.nodes:
        return
    centres = np.array([node.center for node in picture.nodes])[:, axes]
    extents = np.array([node.extent for node in picture.nodes])[:, axes]
    weights = np.array([node.weight for node in picture.nodes])
    colours = _colours([node.cluster for node in picture.nodes])
    heaviness = np.minimum(1, weights / np.quantile(weights, 0.95))
    if len(axes) == 1:
        panel.vlines(centres[:, 0], 0, weights, colours.tolist())
    elif picture.kind == "grid" and extents.any():
        colours[:, 3] = 0.2 + 0.8 * heaviness
        boxes = centres[:, None] + extents[:, None] * CORNERS
        panel.add_collection(PolyCollection(list(boxes), facecolors=colours, edgecolors="white", lw=0.3))
    else:
        edges = np.array(picture.edges, dtype=int).reshape(-1, 2)
        panel.add_collection(LineCollection(list(centres[edges]), colors=colours[edges[:, 0]], lw=0.3))
        panel.scatter(centres[:, 0], centres[:, 1], 3 + 15 * heaviness, colours, linewidths=0)


def _number(panel: Axes, modes: Sequence[Mode], places: Floats, labels: Any) -> None:
    """At a point near the mean, which for a ring is not on it. The very nearest may be a stray."""
    halo = [withStroke(linewidth=3, foreground="white")]
    for mode in sorted(modes, key=lambda mode: -mode.weight)[:NUMBERED]:
        own = places[(labels == mode.id) & np.isfinite(places).all(axis=1)]
        if len(own):
            gaps = (own - own.mean(axis=0)) / np.ptp([panel.get_xlim(), panel.get_ylim()], axis=1)
            x, y = own[np.argsort((gaps**2).sum(axis=1))[len(own) // 30]]
            panel.text(x, y, str(mode.id), ha="center", va="center", weight="bold", path_effects=halo)
