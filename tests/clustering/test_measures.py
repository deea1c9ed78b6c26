import numpy as np
import pytest

from tools.evaluate_clustering.measures import ari, cmm, f1, purity

CLASSES = np.array([0, 0, 0, 1, 1, 1])


@pytest.mark.parametrize(
    ("labels", "expected"),
    [([0, 0, 1, 1, 1, 1], 0.8641), ([0, 0, -1, 1, 1, 1], 0.8946), ([5, 5, 5, 2, 2, 2], 1)],
)
def test_cmm_on_a_worked_example(labels, expected):
    points = np.array([[0.0], [1], [2], [10], [11], [12]])
    assert cmm(points, CLASSES, np.array(labels), np.ones(6)) == pytest.approx(expected, abs=5e-5)


def test_the_other_measures_leave_out_true_noise():
    classes, labels = np.append(CLASSES, -1), np.array([0, 0, 1, 1, 2, 2, 0])
    assert ari(classes, labels) == pytest.approx(8 / 33)
    assert purity(classes, labels) == pytest.approx(5 / 6)
    assert f1(classes, labels) == pytest.approx(0.8)
