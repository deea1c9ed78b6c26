"""Static sets with known classes, of the kinds that trouble clusterers. Each seed gives other sets."""

import numpy as np

TURN = 2 * np.pi


def generate(name, seed):
    """Points and classes, shuffled."""
    rng = np.random.default_rng(seed)
    parts, noise = SHAPES[name](rng)
    points = np.concatenate(parts)
    classes = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    strays = rng.uniform(points.min(axis=0), points.max(axis=0), (int(noise * len(points)), points.shape[1]))
    order = rng.permutation(len(points) + len(strays))
    return np.concatenate([points, strays])[order], np.append(classes, np.full(len(strays), -1))[order]


def _polar(radii, angles):
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _disc(rng, count, centre, radius):
    return _polar(np.sqrt(rng.random(count)), rng.uniform(0, TURN, count)) * radius + centre


def _arc(rng, count, radius, blur, start=0.0, end=TURN):
    return rng.normal(_polar(radius, rng.uniform(start, end, count)), blur)


def _apart(rng, count, side, gap, dimensions=2):
    """Starts again if the first centres leave no room for the rest."""
    while True:
        centres = []
        for centre in rng.uniform(0, side, (50 * count, dimensions)):
            if all(np.linalg.norm(centre - other) > gap for other in centres):
                centres.append(centre)
            if len(centres) == count:
                return centres


def _blobs(count, size, side, gap, dimensions=2, noise=0.0):
    def make(rng):
        centres = _apart(rng, count, side, gap, dimensions)
        return [rng.normal(centre, 1, (size, dimensions)) for centre in centres], noise

    return make


def _moons(size, blur, noise=0.0):
    def make(rng):
        lower = np.array([1, 0.5]) - _arc(rng, size, 1, blur, 0, np.pi)
        return [_arc(rng, size, 1, blur, 0, np.pi), lower], noise

    return make


def _rings(rng):
    return [_arc(rng, 300 * radius, radius, 0.1) for radius in (1, 2, 3)], 0.03


def _target(rng):
    return [rng.normal(0, 0.25, (400, 2)), _arc(rng, 360, 1.7, 0.1)], 0.02


def _spirals(rng):
    angles = np.sqrt(rng.uniform(0.03, 1, (2, 700))) * 2 * TURN
    return [rng.normal(sign * _polar(arm, arm), 0.25) for sign, arm in zip((1, -1), angles, strict=True)], 0


def _smile(rng):
    eyes = [rng.normal((x, 0.3), 0.04, (250, 2)) for x in (-0.35, 0.35)]
    return [*eyes, _arc(rng, 250, 0.55, 0.015, 3.7, 5.7), _arc(rng, 300, 1, 0.015)], 0


def _bars(rng):
    return [rng.uniform((0, 1.6 * row), (12, 1.6 * row + 1), (900, 2)) for row in range(4)], 0.08


def _row(rng):
    """Six shapes in a long line, which scaling each axis to its spread squeezes together."""
    return [_disc(rng, 900, (2.6 * place, 0), (1, 1.3)) for place in range(6)], 0.12


def _lines(rng):
    return [rng.normal((0, row), (3, 0.08), (150, 2)) for row in range(4)], 0


def _slanted(rng):
    return [rng.normal((0, 6 * place), (8, 1), (500, 2)) @ [[0.8, 0.6], [-0.6, 0.8]] for place in range(3)], 0


def _unequal(rng):
    large = [rng.normal((x, 0), 1, (2000, 2)) for x in (0, 9, 18)]
    return large + [rng.normal(centre + 40, 2, (100, 2)) for centre in _apart(rng, 5, 60, 16)], 0


def _densities(rng):
    return [rng.normal((x, 0), blur, (500, 2)) for x, blur in ((0, 0.3), (2.2, 0.3), (9, 1.6), (16, 0.7))], 0


def _discs(rng):
    """A large disc, two small ones, and two ellipses with a chain of points between them."""
    parts = [_disc(rng, 1800, (0, 0), 1), *(_disc(rng, 400, (1.6, y), 0.25) for y in (-0.32, 0.32))]
    ellipses = [_disc(rng, 600, (x, 1.5), (0.6, 0.25)) for x in (-0.5, 1.2)]
    ellipses[0] = np.concatenate([ellipses[0], rng.normal((0.35, 1.5), (0.15, 0.003), (30, 2))])
    return parts + ellipses, 0.05


def _diamonds(rng):
    grid = np.mgrid[0:20, 0:20].reshape(2, -1).T / 20
    return [rng.normal(grid, 0.01) @ [[1, 1], [1, -1]] + (x, 0) for x in (0, 1.98)], 0


def _cup(rng):
    return [_disc(rng, 150, (0, 0.1), 0.55), _arc(rng, 200, 1.05, 0.1, 3.3, 6.1)], 0


def _corner(rng):
    bars = [rng.uniform((0, 0), (4, 0.8), (200, 2)), rng.uniform((0.4, 1.5), (1.2, 5), (100, 2))]
    return [*bars, rng.normal((3, 2.8), 0.35, (100, 2))], 0


def _links(rng):
    flat = [np.column_stack([_arc(rng, 500, 1, 0), np.zeros(500)]) for _ in range(2)]
    return [rng.normal(flat[0], 0.06), rng.normal(flat[1][:, [0, 2, 1]] + (1, 0, 0), 0.06)], 0


def _shell(rng):
    rays = rng.normal(size=(400, 3))
    return [rng.normal(0, 0.08, (400, 3)), rays / np.linalg.norm(rays, axis=1, keepdims=True)], 0


def _rounded(rng):
    return [np.round(rng.normal(centre, 2, (1500, 2))) for centre in _apart(rng, 4, 50, 14)], 0


def _skewed(rng):
    return [centre + rng.gamma(2, 1, (700, 2)) for centre in _apart(rng, 4, 40, 14)], 0


def _idle_columns(rng):
    parts, _ = _blobs(4, 500, 30, 10)(rng)
    return [np.column_stack([part, rng.normal(size=(len(part), 3))]) for part in parts], 0


SHAPES = {
    "one square": lambda rng: ([rng.random((3000, 2))], 0),
    "3 small blobs": _blobs(3, 30, 16, 7),
    "15 small blobs": _blobs(15, 40, 32, 5.5),
    "far blobs": lambda rng: ([rng.normal((x, 0), 1, (300, 2)) for x in (0, rng.uniform(15, 60))], 0),
    "4 touching blobs": _blobs(4, 250, 6.5, 4.2),
    "15 touching blobs": _blobs(15, 330, 22, 4.3),
    "50 blobs": _blobs(50, 150, 55, 5),
    "blobs in noise": _blobs(6, 400, 40, 8, noise=0.4),
    "8-d blobs": _blobs(8, 250, 10, 8, dimensions=8),
    "8-d blobs in noise": _blobs(5, 400, 25, 10, dimensions=8, noise=0.4),
    "32-d blobs": _blobs(16, 64, 10, 15, dimensions=32),
    "60 blobs in 20-d": _blobs(60, 150, 20, 15, dimensions=20),
    "small moons": _moons(100, 0.06),
    "moons": _moons(2500, 0.1, 0.05),
    "rings": _rings,
    "target": _target,
    "spirals": _spirals,
    "smile": _smile,
    "bars": _bars,
    "row": _row,
    "lines": _lines,
    "slanted": _slanted,
    "unequal sizes": _unequal,
    "unequal densities": _densities,
    "discs": _discs,
    "diamonds": _diamonds,
    "cup": _cup,
    "corner": _corner,
    "links": _links,
    "shell": _shell,
    "rounded": _rounded,
    "skewed": _skewed,
    "idle columns": _idle_columns,
}
