"""One feature of a device: its views, how far out they are, and what it learns."""

from cython.cimports.libc.math import fabs, isnan, pow
from msgspec import Struct

from edgeclust.detect.bands import Bands
from edgeclust.detect.grain import grain_of
from edgeclust.detect.pace import block_share
from edgeclust.detect.stillness import Stillness
from edgeclust.detect.views import DAILY, FAST, JUMP, NOISE, RELATION, SLOW, TREND, VALUE, VIEWS

INF = float("inf")
NAN = float("nan")
TINY = 1e-30
VIEW_COUNT = len(VIEWS)
WARM_UP = 200.0
GLITCH = 30.0  # in warm-up, a value so many times further out than any before is passed over

# The weight of one reading in each running mean.
FAST_SHARE = 0.17
SLOW_SHARE = 0.028
NOISE_SHARE = 0.15
RELATION_SHARE = 0.2
DAILY_SHARE = 0.4
GAP_SHARE = 0.05
SCALE_MEMORY = 0.08  # the weight of one block
LONGEST_MEMORY = 20000.0  # readings, of the mean and variance

YOUTH = 4.0  # margins are wider by so much, over the blocks that a band has seen
WANDERING_YOUTH = 40.0
WANDERS_AT = 2.5  # typical steps between a block's mean and the centre
MODEL_SLACK = 0.1  # of the scale, since a model's nodes are only so fine
DAILY_SLACK = 0.5

CALM_LEVEL = 0.5
CALM_READINGS = 8.0
BREAK_GAPS = 5.0  # a gap of so many usual ones breaks the thread from reading to reading
BREAK_SECONDS = 60.0
SETTLING_BLOCKS = 9.0  # for the models to learn an accepted change
COARSE = 1.5  # a typical step, in last digits, under which a sensor may well rest on one


class SavedFeature(Struct, frozen=True, array_like=True):
    """A feature's attributes of the same names. New ones go at the end, with a default."""

    name: str
    readings: float
    heard: float
    usual_gap: float
    last: float
    reach: float
    grain: float
    fast: float
    slow: float
    recent_noise: float
    relation: float
    daily: float
    unbroken: float
    mean: float
    variance: float
    noise: float
    scale: float
    progress: float
    block_readings: float
    block_noise: float
    block_scale: float
    settling: float
    held: bool
    held_at: float
    calm: float


class Feature:
    """For each reading that has a `value`: `look`, then `relate`, then `conclude`.

    A feature is `held` from when a view is a margin past its record until all are calm. It learns nothing
    meanwhile, and the device's other features go on learning.
    """

    def __init__(self, name: str, bands: Bands, column: int) -> None:
        self.name = name
        self.bands = bands
        self.first = column * VIEW_COUNT
        self.stillness = Stillness(8.0, 100.0)
        self.value = self.last = self.usual = NAN
        self.sensitivity = 1.0
        self.readings = self.heard = self.gap = self.usual_gap = self.reach = self.grain = self.step = 0.0
        self.fast = self.slow = self.recent_noise = self.relation = self.daily = self.unbroken = 0.0
        self.mean = self.variance = self.noise = self.scale = self.usual_spread = 0.0
        self.progress = self.block_readings = self.block_noise = self.block_scale = self.settling = 0.0
        self.level = self.held_at = self.calm = 0.0
        self.view = VALUE
        self.held = False

    def is_warm(self) -> bool:
        return self.readings > WARM_UP

    def look(self, time: float) -> bool:
        """Finds the `level` of the views that need no model. False if the value is passed over."""
        self.readings += 1
        self.level = -INF
        if not (self.is_warm() or self._admits()):
            return False
        jump = self._follow(time)
        self._see(VALUE, self.value)
        self._see(JUMP, jump)
        self._see(FAST, self.fast)
        self._see(NOISE, self.recent_noise)
        if self.held and self.calm >= CALM_READINGS - 1:
            self.slow = self.fast  # it would take long to forget, and hold the incident open meanwhile
        self._see(SLOW, self.slow)
        self._see(TREND, self.fast - self.slow if self.unbroken * SLOW_SHARE > 2 else NAN)
        self._see(DAILY, self._daily())
        return True

    def relate(self, expected: float) -> None:
        """`expected` is the feature's value in the nearest joint state, or NaN."""
        if isnan(expected) or self.settling > 0:
            self._see(RELATION, NAN)
        else:
            self.relation += RELATION_SHARE * (self.value - expected - self.relation)
            self.relation = self._near(self.relation, self.value - expected)
            self._see(RELATION, self.relation)

    def conclude(self, time: float) -> bool:
        """Holds, releases or learns. True if a block ended."""
        if self.held:
            self._wait_for_calm()
        elif self.level >= 1.0:
            self.held, self.held_at, self.calm = True, time, 0.0
        else:
            return self._learn()
        return False

    def deviations(self) -> float:
        """The square of the value's distance from the mean, in deviations."""
        gap = self.value - self.mean
        return gap * gap / (self.variance + 0.1 * self.grain * self.grain + TINY)

    def may_rest(self) -> bool:
        """Whether staying at this value is natural: at an end of its range, or on a coarse sensor."""
        at_end = (
            not self.bands.low(self.first) + self.grain < self.last < self.bands.high(self.first) - self.grain
        )
        return at_end or self.noise < COARSE * self.grain

    def repeats_itself(self) -> bool:
        """Whether it is held for something that it has done twice before."""
        return self.bands.recurs(self.first + RELATION) and self.bands.recurs(self.first + VALUE)

    def accept(self) -> None:
        """Takes what it is held for as normal."""
        for view in range(VIEW_COUNT):
            if view < RELATION:
                self.bands.accept(self.first + view)
            else:
                self.bands.drop_pending(self.first + view)
        self.settling = SETTLING_BLOCKS
        self._release()

    def abandon(self) -> None:
        """Ends the hold, and learns nothing from it."""
        for view in range(VIEW_COUNT):
            self.bands.drop_pending(self.first + view)
        self._release()

    def cover(self, low: float, high: float) -> None:
        """Takes values in this range, and moves across it, as normal."""
        for view in (VALUE, FAST, SLOW):
            self.bands.cover(self.first + view, low, high)
        for view in (JUMP, TREND, NOISE, DAILY):
            self.bands.cover(self.first + view, low - high, high - low)
        self.fit_margins()

    def fit_margins(self) -> None:
        bands = self.bands
        restless = pow(bands.wander(self.first) / (WANDERS_AT * self.noise + TINY), 2)
        wandering = restless / (1.0 + restless) if restless < INF else 1.0
        for number in range(VIEW_COUNT):
            band, view = self.first + number, VIEWS[number]
            blocks = bands.blocks(band)
            if blocks == 0:
                continue
            young = (1.0 + YOUTH / blocks) / self.sensitivity
            roaming = wandering * (1.0 + WANDERING_YOUTH / blocks) / self.sensitivity
            share = young * view.span + roaming * view.roam
            fixed = young * view.noise * self.noise
            if number < RELATION:
                fixed += roaming * view.wander * bands.wander(self.first)
            else:
                fixed += roaming * view.wander * bands.wander(band)
                fixed += MODEL_SLACK * self.scale / self.sensitivity
            centre = bands.centre(band)
            least = view.grains * self.grain + 1e-9 * fabs(centre) + TINY
            below = max(share * (centre - bands.low(band)) + fixed, least)
            above = max(share * (bands.high(band) - centre) + fixed, least)
            bands.set_margins(band, 1e200 if number == NOISE else below, above)

    def _admits(self) -> bool:
        """Keeps one glitch out of the warm-up. Until one is admitted, `mean` is the first value seen."""
        if self.readings == 1:
            self.mean = self.value
            return False
        distance, reach = fabs(self.value - self.mean), self.reach
        self.reach = max(reach, distance)
        if distance > GLITCH * reach:
            return False
        if isnan(self.last):
            self.last = self.fast = self.slow = self.mean = self.value
            self.reach = 0.0
        return True

    def _follow(self, time: float) -> float:
        """Moves the running means on. Gives the jump from the last value, or NaN if that is long past."""
        jump = self.value - self.last
        self.step, self.last = fabs(jump), self.value
        self.gap = max(0.0, time - self.heard) if self.heard else 0.0
        self.heard = time
        longest = BREAK_GAPS * self.usual_gap + BREAK_SECONDS
        self.usual_gap += max(GAP_SHARE, 1.0 / self.readings) * (min(self.gap, 2 * longest) - self.usual_gap)
        if self.step > 0 and (self.step < 0.99 * self.grain or self.grain == 0):
            self.grain = grain_of(self.step, self.value)
            self.fit_margins()
        self.unbroken += 1
        if self.gap > longest or self.stillness.stuck:
            self.unbroken, jump = 0.0, NAN
        else:
            self.recent_noise += NOISE_SHARE * (self.step - self.recent_noise)
        self.fast += FAST_SHARE * (self.value - self.fast)
        self.slow += SLOW_SHARE * (self.value - self.slow)
        if self.held:
            self.fast, self.slow = self._near(self.fast, self.value), self._near(self.slow, self.value)
            self.recent_noise = self._near(self.recent_noise, self.step)
        return jump

    def _near(self, mean: float, value: float) -> float:
        """A held feature's means stay near its value, so that a huge glitch does not linger in them."""
        if not self.held:
            return mean
        width = self.bands.high(self.first) - self.bands.low(self.first) + self.grain
        return min(max(mean, value - width), value + width)

    def _daily(self) -> float:
        """The distance from what is `usual` at this hour, shrunk for hours at which anything goes."""
        if isnan(self.usual) or self.settling > 0:
            return NAN
        width = self.usual_spread + DAILY_SLACK * self.scale + self.grain + TINY
        distance = (self.value - self.usual) * (self.scale + self.grain) / width
        self.daily = self._near(self.daily + DAILY_SHARE * (distance - self.daily), distance)
        return self.daily

    def _see(self, view: int, value: float) -> None:
        level = self.bands.see(self.first + view, value)
        if level > self.level and self.is_warm():
            self.level, self.view = level, view

    def _wait_for_calm(self) -> None:
        level = self.level
        if self.view == SLOW or self.view == TREND:  # the fast mean tells where the slow one is going
            level = self.bands.level(self.first + SLOW, self.fast)
            for view in range(VIEW_COUNT):
                if view != SLOW and view != TREND and not isnan(self.bands.now(self.first + view)):
                    level = max(level, self.bands.level(self.first + view, self.bands.now(self.first + view)))
        self.calm = self.calm + 1 if min(level, self.level) < CALM_LEVEL else 0.0
        if self.calm >= CALM_READINGS:
            for view in range(VIEW_COUNT):
                self.bands.recover(self.first + view, view != RELATION)  # the network learns those routines
            self._release()

    def _release(self) -> None:
        self.held = False
        self.level = 0.0
        self.progress = self.block_readings = self.block_noise = self.block_scale = 0.0
        self.fit_margins()

    def _learn(self) -> bool:
        share = 1.0 / min(self.readings, LONGEST_MEMORY)
        gap = self.value - self.mean
        self.mean += share * gap
        self.variance = (1.0 - share) * (self.variance + share * gap * gap)
        self.block_readings += 1
        self.block_noise += self.step
        self.block_scale += fabs(self.value - (self.bands.centre(self.first) if self.scale else self.mean))
        self.progress += block_share(self.readings, self.gap)
        if self.progress < 0.9999:
            return False
        self._end_block()
        return True

    def _end_block(self) -> None:
        for view in range(VIEW_COUNT):
            self.bands.end_block(self.first + view, not self.is_warm())
        share = max(1.0 / self.bands.blocks(self.first), SCALE_MEMORY)
        self.noise += share * (self.block_noise / self.block_readings - self.noise)
        self.scale += share * (self.block_scale / self.block_readings - self.scale)
        self.progress = self.block_readings = self.block_noise = self.block_scale = 0.0
        self.settling = max(0.0, self.settling - 1)
        self.stillness.fade()
        self.fit_margins()
