"""Scores a reading against what is normal, and learns it."""

from typing import Any

from cython.cimports.libc.math import fabs, isnan, sqrt

from edgeclust.arrays import doubles, from_bytes, to_bytes
from edgeclust.clustering.dgstream import DGStream
from edgeclust.clustering.sncstream import SNCStream
from edgeclust.detect import wording
from edgeclust.detect.incidents import Finding

NAN = float("nan")
VALUE, COUNT, MEAN, VARIANCE, STRIDE = 0, 1, 2, 3, 4


class Judge:
    def __init__(self, algorithm: str) -> None:
        self.width = self.worst = 0
        self.seen = 0
        self.table = doubles(0)
        self.algorithm = algorithm
        common = dict(max_nodes=32, half_life=5000.0, min_weight=2.0, scale=1.0, warm_up=0)
        self.joint = DGStream(0, cell=1.0, **common) if algorithm == "dgstream" else SNCStream(0, radius=0.5, **common)

    def widen(self) -> None:
        self.table = from_bytes("d", to_bytes(self.table) + to_bytes(doubles(STRIDE)))
        self.table[self.width * STRIDE] = NAN
        self.width += 1
        self.joint.add_dimensions(1)

    def put(self, column: int, value: float) -> None:
        self.table[column * STRIDE + VALUE] = value

    def assess(self) -> float:
        most = 0.0
        for column in range(self.width):
            row = column * STRIDE
            if self.table[row + COUNT] >= 200:
                z = fabs(self.table[row] - self.table[row + MEAN]) / (sqrt(self.table[row + VARIANCE]) + 1e-9)
                if z > most:
                    most, self.worst = z, column
        return most

    def finish(self, learn: bool) -> None:
        self.seen += 1
        for column in range(self.width):
            row = column * STRIDE
            value = self.table[row]
            self.joint.nodes.point[column] = value
            self.table[row] = NAN
            if learn and not isnan(value):
                self.table[row + COUNT] += 1
                share = 1.0 / min(self.table[row + COUNT], 5000.0)
                gap = value - self.table[row + MEAN]
                self.table[row + MEAN] += share * gap
                self.table[row + VARIANCE] = (1 - share) * (self.table[row + VARIANCE] + share * gap * gap)
                self.joint.set_scale(column, sqrt(self.table[row + VARIANCE]))
        if learn and self.seen > 60:
            self.joint.absorb(self.seen, 1.0, False)

    def explain(self, names: tuple[str, ...], score: float, provisional: bool) -> Finding:
        row = self.worst * STRIDE
        mean, reach = self.table[row + MEAN], 2 * sqrt(self.table[row + VARIANCE])
        blamed = wording.blame(names[self.worst], self.table[row], mean - reach, mean + reach)
        return Finding("anomaly", score, wording.unusual(blamed), (blamed,), provisional)

    def save(self) -> tuple[Any, ...]:
        return self.seen, to_bytes(self.table), self.joint.save()

    def load(self, saved: tuple[Any, ...]) -> None:
        self.seen, self.table = saved[0], from_bytes("d", saved[1])
        self.width = len(self.table) // STRIDE
        self.joint = type(self.joint).restore(saved[2])
