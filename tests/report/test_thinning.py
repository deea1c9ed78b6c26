import random
from math import nan

import numpy as np

from edgeclust.records.messages import Reading
from edgeclust.report.thinning import STRETCHES, TIME, VALUES, Tracks


def track_of(readings):
    tracks = Tracks()
    tracks.add((reading, 0.0, False) for reading in readings)
    return tracks.finished("pump")


def test_a_lone_peak_of_any_feature_survives():
    chance, peaks = random.Random(2), {12_345: [50, 0], 40_001: [0, -50], 77_777: [nan, 50]}
    track = track_of(
        Reading("pump", row, ("a", "b"), peaks.get(row) or [chance.random(), chance.random()])
        for row in range(80_000)
    )
    assert len(track.rows) <= 6 * STRETCHES[1]
    kept = {row[TIME]: row[VALUES:] for row in track.rows.tolist()}
    np.testing.assert_array_equal([kept[row] for row in peaks], list(peaks.values()))


def test_few_readings_are_all_kept_whichever_features_they_have():
    track = track_of([Reading("pump", 0, ("a",), [1]), Reading("pump", 1, ("b", "a"), [2, 3])])
    assert track.features == ["a", "b"]
    np.testing.assert_array_equal(track.rows[:, VALUES:], [[1, nan], [3, 2]])
