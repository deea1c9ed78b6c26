"""Drifting streams of radial basis functions, as the SNCStream+ paper describes them."""

import numpy as np

FEWEST, FIRST, MOST = 2, 5, 8
EVENT_EVERY = 3000
STEP = 100  # points between moves
SPEED = 0.01 / 500  # a point
NOISE = 0.1
DEVIATIONS = (0.03, 0.05)  # of the distance to the centre; MOA's default kernels have 0.04
MARGIN = 0.1


def rbf(dimensions, seed=1, length=50_000):
    """Points and classes. Clusters cross the unit cube, and each other, amid uniform noise.

    A point lies in a random direction from its centre, at a normally distributed distance.
    """
    rng = np.random.default_rng(seed)

    def born():
        heading = rng.normal(size=dimensions)
        centre = rng.uniform(MARGIN, 1 - MARGIN, dimensions)
        return centre, heading / np.linalg.norm(heading), rng.uniform(*DEVIATIONS), rng.uniform(1, 2)

    alive = {name: born() for name in range(FIRST)}
    points, classes = [], []
    for done in range(0, length, STEP):
        if done and done % EVENT_EVERY == 0:
            if len(alive) == FEWEST or (len(alive) < MOST and rng.random() < 0.5):
                alive[done] = born()
            else:
                del alive[rng.choice(list(alive))]
        for centre, heading, _, _ in alive.values():
            centre += heading * SPEED * STEP
            heading[np.abs(centre - 0.5) > 0.5 - MARGIN] *= -1
        centres, _, deviations, weights = map(np.array, zip(*alive.values(), strict=True))
        chosen = rng.choice(len(alive), STEP, p=weights / weights.sum())
        noise = rng.random(STEP) < NOISE
        rays = rng.normal(size=(STEP, dimensions))
        lengths = rng.normal(0, deviations[chosen]) / np.linalg.norm(rays, axis=1)
        drawn = centres[chosen] + rays * lengths[:, None]
        points.append(np.where(noise[:, None], rng.random(drawn.shape), drawn))
        classes.append(np.where(noise, -1, np.array(list(alive))[chosen]))
    return np.concatenate(points)[:length], np.concatenate(classes)[:length]
