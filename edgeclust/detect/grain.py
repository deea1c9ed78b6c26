"""The size of a sensor's last digit."""

from cython.cimports.libc.math import fabs, floor, log2, log10

SMALL_SHARE = 0.01


def grain_of(step: float, value: float) -> float:
    """The most that the last digit can be worth, given one step that led to a value.

    A step is believed if it is tiny beside the value, or a decimal or binary digit. Any other, such as a
    heater's from 0 to 1500, says nothing of how finely the sensor reads.

    >>> grain_of(0.1, 4.2), grain_of(0.0625, 0.5), grain_of(2.0, 1013.0), grain_of(1500.0, 1500.0)
    (0.1, 0.0625, 2.0, 15.0)
    """
    if step < 1.001 and (_is_whole(log10(step)) or _is_whole(log2(step))):
        return step
    return min(step, SMALL_SHARE * max(fabs(value), step))


def _is_whole(number: float) -> bool:
    return fabs(number - floor(number + 0.5)) < 0.02
