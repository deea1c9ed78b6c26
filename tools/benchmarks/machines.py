"""Simulated machines that rest, work and work hard by turns, each with its own levels and noise."""

import numpy as np

from tools.sample_payloads import FIELDS, PERIOD, START, encoded, plain

LOADS = (0.0, 1.0, 1.6)
SPELL = 30
NOISE = 0.02  # of the step from rest to work


class Machines:
    def __init__(self, count=100, features=4, form=plain, noise=NOISE):
        self.names = [*FIELDS, *(f"channel_{n}" for n in range(features))][:features]
        self.count, self.step, self._form, self._noise = count, 0, form, noise
        self._rng = np.random.default_rng(7)
        self._rest = self._rng.uniform(1, 60, (count, features))
        self._rise = self._rng.uniform(2, 20, (count, features))
        self._phase = self._rng.integers(SPELL * len(LOADS), size=count)

    def values(self, steps):
        """The next readings, by step, machine and feature."""
        when = np.arange(self.step, self.step + steps)[:, None] + self._phase
        load = np.take(LOADS, when // SPELL, mode="wrap")[:, :, None]
        noise = self._rng.normal(0, self._noise, (steps, *self._rest.shape))
        self.step += steps
        return (self._rest + self._rise * (load + noise)).round(3)

    def messages(self, steps, overheated=None):
        """Topics and payloads. The machine numbered `overheated` is far too hot in all of them."""
        first, values = self.step, self.values(steps)
        if overheated is not None:
            values[:, overheated, 0] += 500
        return [
            (topic, encoded(payload))
            for step, rows in enumerate(values.tolist(), first)
            for number, row in enumerate(rows)
            for topic, payload in self._form(
                number, START + PERIOD * step, dict(zip(self.names, row, strict=True))
            )
        ]
