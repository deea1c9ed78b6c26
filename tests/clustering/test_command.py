"""`edgeclust cluster`."""

import re
import sys

import numpy as np
import pytest

from edgeclust.cli.cluster_passes import SAMPLE_ROWS, Batch, Tally
from edgeclust.cli.main import main
from tests.clustering.samples import blobs, trained


@pytest.fixture
def cluster(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(points, *flags, header="power,temperature"):
        np.savetxt("points.csv", points, "%.17g", ",", header=header, comments="")
        status = main(["cluster", "points.csv", *map(str, flags)])
        return status, "".join(capsys.readouterr())

    return run


def labels():
    return np.loadtxt("labels.csv", int, skiprows=1).tolist()


def test_the_table_is_in_the_files_units(cluster):
    status, out = cluster(blobs(centres=[(300, -180), (900, -180)]) / 10)
    assert status == 0
    assert "900 rows of 2 columns, 2 clusters" in out
    pairs = sorted((float(mean), float(spread)) for mean, spread in re.findall(r"([-\d.]+) ± +([\d.]+)", out))
    assert np.allclose(pairs, [(-18, 0.1), (-18, 0.1), (30, 0.1), (90, 0.1)], atol=0.02)


def test_labels_come_from_the_final_model(cluster, kind):
    points = blobs(20_000)
    cluster(points, "--labels", "labels.csv", "--algorithm", kind.__name__)
    assert labels() == trained(kind, points).predict_many(points).tolist()


def test_a_stream_is_labelled_a_window_at_a_time(cluster, kind):
    points = np.vstack([blobs(3000), blobs(9500, centres=[(50, 50), (80, 50)])])
    _, out = cluster(points, "--labels", "labels.csv", "--every", 1500, "--algorithm", kind.__name__)
    model, expected = kind(half_life=750), []
    for window in np.split(points, range(1500, len(points), 1500)):
        model.learn_many(window)
        expected += model.predict_many(window).tolist()
    assert labels() == expected
    assert "2 clusters at the end" in out
    assert "since ended" in out


def test_noise_in_many_dimensions_is_said_to_have_no_groups(cluster):
    _, out = cluster(
        np.random.default_rng(0).random((1000, 26)), header=",".join("abcdefghijklmnopqrstuvwxyz")
    )
    assert "No groups stand apart" in out
    assert "Of 26 columns" in out


@pytest.mark.parametrize("header", ["a", "$x^,b", "a,b,c,d"])
def test_a_plot_is_drawn(cluster, kind, header, tmp_path):
    pytest.importorskip("matplotlib")
    points = blobs(300, centres=np.eye(2, header.count(",") + 1) * 20)
    assert cluster(points, "--plot", "plot.png", "--algorithm", kind.__name__, header=header)[0] == 0
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_without_matplotlib_it_names_the_extra(cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, out = cluster(blobs(30), "--plot", "plot.png")
    assert status == 1
    assert "pip install matplotlib" in out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set", "omega=0"], "omega"),
        (["--set", "omga=4"], "did you mean 'omega'"),
        (["--set", "cell=1"], "cell"),
        (["--set", "scale=[1, 2, 3]"], "3 values for 2"),
        (["--labels", "points.csv"], "the file being read"),
        (["--plot", "plot.doc"], ".png"),
    ],
)
def test_bad_usage_is_explained(cluster, flags, message):
    status, out = cluster(blobs(30), *flags)
    assert status == 2
    assert message in out


@pytest.mark.parametrize(("every", "first"), [(None, 0), (5000, 295_000)])
def test_the_plots_sample_is_bounded_and_even(every, first):
    tally = Tally(every, keeps_sample=True)
    for _ in range(300):
        tally.add(Batch(np.zeros((1000, 2)), np.arange(1000) % 2))
    rows, _, found = tally.sample()
    assert 4000 < len(rows) <= SAMPLE_ROWS
    assert rows.mean() == pytest.approx((first + 300_000) / 2, rel=0.01)
    assert found.mean() == pytest.approx(0.5, abs=0.01)
