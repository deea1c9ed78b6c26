"""How far past its record each view of a feature must go to be an incident."""

from cython.cimports.libc.math import fabs

from edgeclust.constants import DAY
from edgeclust.detect.bands import Bands
from edgeclust.detect.views import DRIFT, NOISE, RELATION, TREND, VALUE, VIEWS

TINY = 1e-30

# Margins are wider by these, over the number of blocks that a band has seen.
YOUTH = 7.2
FIRST_DAY = 12.0
WANDERING_YOUTH = 25.0

# A feature wanders if its mean does so by this many typical steps. In its first day less is suspicious.
WANDERS_AT = 2.9
EARLY_AT = 0.43

MOST_WANDER = 0.6  # of the scale, which forgets a past upheaval sooner
SWING = 0.6  # of the scale: for the slow means, the length of a spell matters more than the steps in it
MODEL_SLACK = 0.097  # of the feature's scale, since a model's nodes are only so fine
QUIETENING = 0.75  # how much of its least noise a feature may lose


def set_margins(bands: Bands, noise: float, scale: float, grain: float, watched: float, ease: float) -> None:
    """`ease` widens them all."""
    first_day = 1.0 - _over(watched, DAY)
    wandering = _over(bands.wander[VALUE], WANDERS_AT * noise)
    unproven = first_day * _over(bands.wander[VALUE], EARLY_AT * noise)
    for number in range(len(VIEWS)):
        view = VIEWS[number]
        blocks = bands.blocks[number]
        if blocks == 0:
            continue
        young = 1.0 + (YOUTH + FIRST_DAY * first_day) / blocks
        roaming = wandering * (1.0 + WANDERING_YOUTH / blocks)
        is_modelled = number >= RELATION  # what a model explains is no wander
        wander = bands.wander[number] if is_modelled else min(bands.wander[VALUE], MOST_WANDER * scale)
        share = young * view.span + roaming * view.roam
        step = max(noise, SWING * scale * (1.0 - wandering)) if DRIFT <= number <= TREND else noise
        fixed = young * view.noise * step + (roaming * view.wander + unproven * view.early) * wander
        if is_modelled:
            fixed += MODEL_SLACK * scale
        centre, low = bands.centre[number], bands.low(number)
        above = ease * (share * (bands.high(number) - centre) + fixed)
        below = QUIETENING * low if number == NOISE else ease * (share * (centre - low) + fixed)
        least = view.grains * grain + 1e-9 * fabs(centre) + TINY
        bands.set_margins(number, max(below, least), max(above, least))


def _over(size: float, middle: float) -> float:
    """A soft step from 0 to 1, which is a half at `middle`."""
    return size * size / (size * size + middle * middle + TINY * TINY)
