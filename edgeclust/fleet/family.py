"""The summaries of devices with the same features, as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edgeclust.fleet.portrait import Portrait
from edgeclust.records.summaries import Mode

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

ROUNDING = 1e-6  # of a value's size: a smaller swing is none
LEAST_NOISE = 0.1  # of the resolution
STILL_RESOLUTION = 0.1  # of its size, for a feature that never moves, such as a set point


class Member(NamedTuple):
    node: str
    summary: Portrait


class Family:
    """`weights`, `centers` and `spreads` have a row for each mode, whose member is in `owners`.

    `means` and `swings` (standard deviations) have a row for each member. They stay the same however
    a node cut the device's behaviour into modes, which two like devices seldom do alike.
    """

    def __init__(self, members: Sequence[Member]) -> None:
        self.members = members
        self.features = members[0].summary.features
        self.readings = np.array([float(member.summary.readings) for member in members])
        counts = [len(member.summary.clusters) for member in members]
        self.owners = np.repeat(np.arange(len(members)), counts)
        starts = np.cumsum(counts) - counts

        modes = [mode for member in members for mode in member.summary.clusters]
        self.centers = np.array([mode.center for mode in modes])
        self.spreads = np.array([mode.spread for mode in modes])
        weights = np.array([mode.weight for mode in modes])
        self.weights = weights / np.add.reduceat(weights, starts)[self.owners]

        shares = self.weights[:, None]
        self.means: Floats = np.add.reduceat(shares * self.centers, starts)
        squares = self.spreads**2 + (self.centers - self.means[self.owners]) ** 2
        swings = np.sqrt(np.add.reduceat(shares * squares, starts))
        self.swings: Floats = np.where(swings > ROUNDING * np.abs(self.means), swings, 0.0)

    def part(self, places: Places) -> "Family":
        return Family([self.members[place] for place in places])

    def resolution(self, places: Places | slice = slice(None)) -> Floats:
        """For each feature, a difference that matters: as much as a typical member moves by itself."""
        size, swing = np.abs(np.median(self.means[places], axis=0)), np.median(self.swings[places], axis=0)
        still = STILL_RESOLUTION * size
        return np.where(swing > 1e-30, swing, np.where(still > 1e-30, still, 1.0))

    def noise(self) -> Floats:
        """For each feature, how much a typical member moves within one mode."""
        squares = np.zeros_like(self.means)
        np.add.at(squares, self.owners, self.weights[:, None] * self.spreads**2)
        return np.maximum(np.sqrt(np.median(squares, axis=0)), LEAST_NOISE * self.resolution())

    def level(self, share: float, side: int, margin: float) -> Floats:
        """How high (side 1) or low (-1) each member is for this share of its time.

        A mode counts as `margin` of its deviations further to that side than its centre.
        """
        edges = side * self.centers + margin * self.spreads
        levels = np.empty_like(self.means)
        counts = np.bincount(self.owners)
        for count in np.unique(counts):  # members with as many modes make one block
            rows = counts[self.owners] == count
            block = edges[rows].reshape(-1, count, len(self.features)).transpose(0, 2, 1)
            order = np.argsort(-block)
            shares = np.take_along_axis(self.weights[rows].reshape(-1, 1, count), order, axis=2).cumsum(
                axis=2
            )
            reached = np.take_along_axis(order, (shares < share).sum(axis=2, keepdims=True), axis=2)
            levels[counts == count] = side * np.take_along_axis(block, reached, axis=2)[:, :, 0]
        return levels

    def modes_of(self, member: int) -> tuple[Mode, ...]:
        rows = np.flatnonzero(self.owners == member)
        return tuple(
            Mode(mode.id, float(self.weights[row]), plain(self.centers[row]), plain(self.spreads[row]))
            for mode, row in zip(self.members[member].summary.clusters, rows, strict=True)
        )


def plain(values: Floats) -> tuple[float, ...]:
    return tuple(values.tolist())
