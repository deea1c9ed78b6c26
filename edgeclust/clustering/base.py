"""What both clusterers offer."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from cython.cimports.libc.math import isfinite, sqrt

from edgeclust.clustering import state
from edgeclust.clustering.chasms import Chasms
from edgeclust.clustering.density import FEWEST_POINTS, Density
from edgeclust.clustering.hills import Hills
from edgeclust.clustering.modes import mode_of
from edgeclust.clustering.naming import name_groups
from edgeclust.clustering.neighbours import Neighbours
from edgeclust.clustering.online import Online
from edgeclust.clustering.outliers import without_outliers
from edgeclust.clustering.parameters import Parameters
from edgeclust.clustering.partial import adopt, split_partial
from edgeclust.records.summaries import Mode
from edgeclust.records.views import Picture

if TYPE_CHECKING:
    from numpy import float64, int64
    from numpy.typing import ArrayLike, NDArray

Point = Sequence[float] | dict[Any, float]

INF = float("inf")
NAN = float("nan")
MAX_FEATURES = 4096  # named ones; keys that are all different would otherwise add axes for ever
REACH = 1.5  # how far a node's label carries past the radius, in radii of its ball
FIXED_BYTES = 350  # the arrays' headers


class Clusterer(Online):
    """A stream clusterer. A point is a sequence of numbers, or a dict of them, whose keys become `features`.

    NaN, infinity and absent keys are missing values. Learning only updates nodes. They are grouped into
    clusters when an answer is asked for, and asking never changes what is learned.
    """

    title = ""

    def __init__(self, dimensions: int, parameters: Parameters, radius: float | None) -> None:
        Online.__init__(self, dimensions, parameters, radius)
        self.stability = 1.0
        self.features: tuple[str | int, ...] = ()

    def learn_one(self, x: Point, time: float | None = None, weight: float = 1.0) -> None:
        """Without `time`, time counts points. `weight` is how many points this one stands for."""
        if not 0 <= weight <= 1e100:
            raise ValueError(f"weight must be a number from 0 up, not {weight}")
        if time is not None and not isfinite(time):
            raise ValueError(f"time must be finite, not {time}")
        if isinstance(x, dict):
            self._name_features(x)
        elif not self.nodes.dimensions:
            self.add_dimensions(len(x))
        self._set_point(x)
        self.absorb(self.points if time is None else time, weight, False)

    def predict_one(self, x: Point) -> int:
        """The id of the point's cluster, or -1 for an outlier."""
        self._refresh(self._patience())
        self._set_point(x)
        return self._label()

    def score_one(self, x: Point) -> float:
        """The distance to the nearest cluster's nearest node, where 1 is as far as its label carries."""
        self._refresh(self._patience())
        self._set_point(x)
        return self._score()

    def learn_many(self, points: "ArrayLike") -> None:
        """Learns each row in turn."""
        rows = self._rows(points)
        if len(rows) and not self.nodes.dimensions:
            self.add_dimensions(rows.shape[1])
        self._learn_rows(rows)

    def predict_many(self, points: "ArrayLike") -> "NDArray[int64]":
        """A label for each row, from clusters that are up to date."""
        return self._answer(points, False).astype("int64")

    def score_many(self, points: "ArrayLike") -> "NDArray[float64]":
        """A score for each row, from clusters that are up to date."""
        return self._answer(points, True)

    def clusters(self) -> tuple[Mode, ...]:
        """Each cluster's id, its share of the weight, and its mean and deviation in raw units."""
        self._refresh(1)
        members: dict[int, list[int]] = {}
        total = 0.0
        for node in range(self.nodes.count):
            members.setdefault(self.nodes.cluster(node), []).append(node)
            total += self.nodes.weight(node)
        return tuple(
            [mode_of(self.nodes, name, members[name], total) for name in sorted(members) if name >= 0]
        )

    def picture(self, axes: tuple[str, ...]) -> Picture:
        """The network or grid in raw units, for drawing. `axes` are the names to give it."""
        self._refresh(1)
        return self._draw(axes)

    def recluster(self) -> None:
        """Groups the nodes now, and sets `stability` to the share of the weight that kept its label."""
        members = self._members()
        for node in range(self.nodes.count):
            self.nodes.set_reach(node, 0.0)
        groups: list[list[int]] = []
        while members:  # partial nodes that no cluster explains may be one, as when a mode sends less
            whole, partial = split_partial(self.nodes, members)
            groups += self._group(whole)
            members = adopt(self.nodes, partial, groups)
        self.next_id, self.stability = name_groups(self.nodes, groups, self.next_id)
        self.unclustered = 0

    def footprint(self) -> int:
        """The most bytes held between calls, with the present dimensions."""
        arrays = (self.max_nodes + 1) * (8 * self.nodes.stride + 8) + 24 * self.nodes.dimensions
        return arrays + FIXED_BYTES + sum(map(sys.getsizeof, (self, self.nodes, self.parameters)))

    def save(self) -> bytes:
        """Everything learned and set, in a form that opens on any machine."""
        return state.save(self)

    @classmethod
    def restore(cls, data: bytes) -> Self:
        """The model that `save` was called on. Raises ValueError if the data is not such a model."""
        return state.restore(cls, data)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).restore, (self.save(),)

    def _members(self) -> list[int]:
        """The nodes that may be in clusters."""
        born_by = self.now - self.maturity
        return [
            node for node in range(self.nodes.count) if self.nodes.fits(node, self.min_weight, born_by, -1)
        ]

    def _group(self, members: list[int]) -> list[list[int]]:
        """The nodes of each cluster. Also sets each node's reach."""
        raise NotImplementedError

    def _draw(self, axes: tuple[str, ...]) -> Picture:
        raise NotImplementedError

    def _hills(self, near: Neighbours, links: Neighbours, width: int) -> list[list[int]]:
        density = Density(near, self.point_weight(), self.radius)
        for node in near.members:
            self.nodes.set_reach(node, self.radius + REACH * sqrt(density.square[node]))
        noise, total = self.noise_weight() / self.point_weight(), self.total / self.point_weight()
        fewest = min(FEWEST_POINTS * max(1.0, noise), total / 2)
        hills = Hills(density, self.parameters.contrast, fewest).find(links, width)
        return without_outliers(density, Chasms(density, self.parameters.contrast, fewest).part(hills))

    def _patience(self) -> int:
        """How many points may be learned before a single prediction needs the nodes grouped again."""
        return int(min(self.parameters.batch, 1 + self.total / self.point_weight() / 16))

    def _refresh(self, patience: int) -> None:
        if self.unclustered >= patience:
            self.recluster()

    def _label(self) -> int:
        nodes = self.nodes
        if not self._clean_point():
            return -1
        nodes.search(self.min_weight, self.now - self.maturity, -1, INF)
        node = nodes.closest_fit
        return (
            nodes.cluster(node) if node >= 0 and sqrt(nodes.closest_fit_square) <= nodes.reach(node) else -1
        )

    def _score(self) -> float:
        nodes = self.nodes
        if not self._clean_point():
            return 0.0
        nodes.search(0.0, INF, 0, INF)
        return (
            sqrt(nodes.closest_fit_square) / nodes.reach(nodes.closest_fit) if nodes.closest_fit >= 0 else 0.0
        )

    def _check_width(self, width: int) -> None:
        if self.nodes.dimensions and width != self.nodes.dimensions:
            raise ValueError(
                f"a point has {width} values, but the model has {self.nodes.dimensions} dimensions"
            )

    def _name_features(self, x: dict[Any, float]) -> None:
        """New keys name the axes that have no name yet, and then add more."""
        if len(x) == len(self.features) and tuple(x) == self.features:
            return
        known = set(self.features)
        new = [key for key in x if key not in known]
        if [key for key in new if not isinstance(key, str | int)]:
            raise TypeError("a point's keys must be strings or integers")
        if len(known) + len(new) > MAX_FEATURES:
            raise ValueError(f"points have more than {MAX_FEATURES} different keys")
        self.features += tuple(new)
        if len(self.features) > self.nodes.dimensions:
            self.add_dimensions(len(self.features) - self.nodes.dimensions)

    def _in_order(self, x: dict[Any, float]) -> list[float]:
        return [x.get(key, NAN) for key in self.features] + [NAN] * (
            self.nodes.dimensions - len(self.features)
        )

    def _set_point(self, x: Point) -> None:
        values = self._in_order(x) if isinstance(x, dict) else list(x)
        self._check_width(len(values))
        for axis in range(self.nodes.dimensions):
            self.nodes.point[axis] = values[axis]

    def _rows(self, points: "ArrayLike") -> "NDArray[float64]":
        import numpy

        rows = numpy.ascontiguousarray(points, dtype=float)
        if rows.shape[0] == 0:
            return rows.reshape(0, self.nodes.dimensions)
        if rows.ndim != 2:
            raise ValueError(f"points must be a table with a row for each, not of shape {rows.shape}")
        self._check_width(rows.shape[1])
        return rows

    def _learn_rows(self, rows: "NDArray[float64]") -> None:
        for row in range(rows.shape[0]):
            for axis in range(self.nodes.dimensions):
                self.nodes.point[axis] = rows[row, axis]
            self.absorb(self.points, 1.0, False)

    def _answer(self, points: "ArrayLike", scores: bool) -> "NDArray[float64]":
        import numpy

        rows = self._rows(points)
        answers = numpy.empty(len(rows))
        self._refresh(1)
        self._answer_rows(rows, answers, scores)
        return answers

    def _answer_rows(self, rows: "NDArray[float64]", answers: "NDArray[float64]", scores: bool) -> None:
        for row in range(rows.shape[0]):
            for axis in range(self.nodes.dimensions):
                self.nodes.point[axis] = rows[row, axis]
            answers[row] = self._score() if scores else self._label()
