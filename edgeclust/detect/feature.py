"""One feature of a device: its views, how far out they are, and what it learns."""

from cython.cimports.libc.math import fabs, isnan
from msgspec import Struct

from edgeclust.detect.bands import Bands
from edgeclust.detect.course import Course
from edgeclust.detect.grain import grain_of
from edgeclust.detect.margins import set_margins
from edgeclust.detect.pace import block_share
from edgeclust.detect.sieve import Sieve
from edgeclust.detect.stillness import Stillness
from edgeclust.detect.views import DAILY, DRIFT, JUMP, NOISE, RELATION, SLOW, TREND, VALUE, VIEWS

NAN = float("nan")
TINY = 1e-30
VIEW_COUNT = len(VIEWS)
WARM_UP = 200.0

MOST_DEPARTURE = 3.0  # from the slow mean that counts toward drift, in scales
SCALE_MEMORY = 0.12  # the weight of one block
LONGEST_MEMORY = 20000.0  # readings, of the mean and variance

WARINESS = 0.32  # how much wider margins are after an incident, so that a restless spell is not many
WARINESS_FADE = 0.11
FEW_MOVES = 15.0  # a repeated value is no fresh evidence: after only so many changes, margins are double
DAILY_SLACK = 0.26  # of the scale: the least spread that an hour is taken to have

CALM_LEVEL = 0.6
CALM_READINGS = 5.0
CALM_BLOCKS = 0.02  # about ten minutes, for a device that is some days old
UNEASY_BLOCKS = 0.1  # while still past its record, as a slow drift is between its peaks
SETTLING_BLOCKS = 4.0  # for the network to learn a new feature, or an accepted change
HEADROOM = 0.3  # an accepted change may go on by this share, as a dead freezer goes on warming
ABSURD = 1000.0  # times the usual range
BRIEF = 3.0  # readings
COARSE = 1.5  # a typical step, in last digits, under which a sensor may well rest on one


class SavedFeature(Struct, frozen=True, array_like=True):
    """A feature's attributes of the same names. New ones go at the end, with a default."""

    name: str
    sensitivity: float
    readings: float
    wariness: float
    grain: float
    mean: float
    variance: float
    noise: float
    scale: float
    progress: float
    block_readings: float
    block_noise: float
    block_scale: float
    waiting_scale: float
    settling: float
    is_stale: bool
    held: bool
    held_at: float
    calm: float
    absences: float
    astray_readings: float = 0.0


class Feature:
    """For each reading: `look`, and then, if that left a `value`, `rate` and `conclude`.

    A feature is `held` from when a view is a margin past its record until all are calm. It learns nothing
    meanwhile, and the device's other features go on learning.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.place = -1  # among the values of the device's readings
        self.bands = Bands()
        self.stillness = Stillness(5.0, 50.0)
        self.sieve = Sieve()
        self.course = Course()
        self.value = self.usual = NAN
        self.sensitivity = 1.0
        self.settling = SETTLING_BLOCKS
        self.readings = self.mean = self.variance = self.grain = self.noise = self.scale = 0.0
        self.progress = self.block_readings = self.block_noise = self.block_scale = self.waiting_scale = 0.0
        self.level = self.usual_spread = self.held_at = self.calm = self.wariness = 0.0
        self.absences = self.astray_readings = 0.0
        self.held = self.is_stale = self.is_astray = False

    def is_warm(self) -> bool:
        return self.readings > WARM_UP

    def warm_up(self) -> float:
        return min(1.0, self.readings / (WARM_UP + 1))

    def look(self, value: float, time: float) -> None:
        """Finds the views that need no joint state. A value that is passed over leaves `value` NaN."""
        self.readings += 1
        if not (self.is_warm() or self.sieve.admits(value)):
            return
        course, bands = self.course, self.bands
        if isnan(course.last):
            self.mean = value
        course.advance(value, time, self.readings)
        if self.is_stale:
            course.break_thread()
        self._note_step(time)
        if self.is_stale:
            return
        self.value = value
        self._follow()
        is_unbroken = course.is_unbroken()
        bands.now[VALUE] = value
        bands.now[JUMP] = course.jump
        bands.now[DRIFT] = course.drift if is_unbroken else NAN
        bands.now[SLOW] = course.slow
        bands.now[TREND] = course.fast - course.slow if is_unbroken else NAN
        bands.now[NOISE] = course.noise
        bands.now[RELATION] = NAN
        bands.now[DAILY] = self._daily()
        own_level = bands.level(VALUE, value)
        if self.held:
            self.is_astray = own_level > CALM_LEVEL
        else:
            self.is_astray = own_level > 0 and self.is_warm() and bands.highest_level() >= 1.0

    def rate(self, expected: float) -> float:
        """Finds the `level` of all views. `expected` is the value in the nearest joint state, or NaN.

        Returns the square of the value's distance from the mean, in deviations; NaN in the warm-up.
        """
        bands = self.bands
        if not (isnan(expected) or self.is_astray or self.settling > 0):
            # How far the value is past its own record is for the other views to judge.
            known = bands.within(VALUE, self.value)
            bands.now[RELATION] = self.course.blend_misfit(known - expected)
        level = bands.note()
        if not self.is_warm():
            return NAN
        self.level, gap = level, self.value - self.mean
        return gap * gap / (self.variance + 0.1 * self.grain * self.grain + TINY)

    def conclude(self) -> bool:
        """Holds, releases or learns. True if a block ended."""
        if self.held:
            self._wait_for_calm()
        elif self.level >= 1.0:
            self.held, self.held_at = True, self.course.watched
            self.calm = self.absences = 0.0
            self.astray_readings = 1.0 if self.is_astray else 0.0
        else:
            return self._learn()
        return False

    def held_for(self) -> float:
        """Seconds, but for those in which nothing was heard."""
        return self.course.watched - self.held_at

    def should_move(self, time: float) -> bool:
        """Zero is how a thing reads while it is off. At an end of its range, or on a coarse sensor, a
        value may rest for a night."""
        if self.course.last == 0 or not (self.is_warm() and self.stillness.is_lively(self.readings)):
            return False
        low, high = self.bands.low(VALUE), self.bands.high(VALUE)
        at_end = min(fabs(self.course.last - low), fabs(self.course.last - high)) <= self.grain
        may_rest = at_end or self.noise < COARSE * self.grain
        return not may_rest or self.stillness.outlasts_rest(time)

    def repeats_itself(self) -> bool:
        """Whether it is held for something that it has done twice before."""
        return self.is_astray and self.bands.recurs(VALUE)

    def accept(self) -> None:
        """Takes what it is held for as normal."""
        for view in range(RELATION):
            self.bands.accept(view)
        self.course.catch_up()
        level = self.course.slow
        ahead = level + HEADROOM * (level - self.bands.centre[VALUE])
        for view in (VALUE, SLOW):
            self.bands.cover(view, min(level, ahead), max(level, ahead))
            self.bands.recentre(view, level)  # or the move would be taken for wander
        self.bands.reset(RELATION)
        self.settling = SETTLING_BLOCKS
        self._release()

    def abandon(self) -> None:
        """Ends the hold, and learns nothing from it."""
        for view in range(VIEW_COUNT):
            self.bands.drop_pending(view)
        self.course.catch_up()
        self._release()

    def cover(self, low: float, high: float) -> None:
        """Takes values in this range, and moves across it, as normal."""
        for view in (VALUE, SLOW):
            self.bands.cover(view, low, high)
        width = self._width()
        for view in (JUMP, TREND, DRIFT, NOISE, DAILY):
            self.bands.cover(view, 0.0 if view == NOISE else -width, width)
        self.fit_margins()

    def fit_margins(self) -> None:
        sparse = 1.0 + FEW_MOVES / (1.0 + self.stillness.moves)
        ease = sparse * (1.0 + self.wariness) / self.sensitivity
        set_margins(self.bands, self.noise, self.scale, self.grain, self.course.watched, ease)

    def _follow(self) -> None:
        course = self.course
        course.blend(MOST_DEPARTURE * self.scale + self.grain)
        if course.step == 0 and self.is_warm():  # standing still is not for the noise view to judge
            course.noise = max(course.noise, self.bands.low(NOISE))
        if course.is_due_to_settle(self.bands.level(JUMP, course.jump) >= 1.0):
            course.settle(self._width())

    def _note_step(self, time: float) -> None:
        """Repeats that look like a sticking sensor are stale: they tell nothing of the quantity."""
        if self.course.step > 0:
            self.stillness.move(time)
            self.is_stale = False
            if self.course.step < 0.99 * self.grain or self.grain == 0:
                self.grain = grain_of(self.course.step, self.course.last)
                self.fit_margins()
        else:
            self.stillness.stay()
            self.is_stale = self.stillness.is_odd() and self.should_move(time) and not self.held
            if self.stillness.is_too_long() and self.should_move(time):
                self.stillness.stuck = True

    def _daily(self) -> float:
        """The distance from what is `usual` at this hour, shrunk for hours at which anything goes."""
        if isnan(self.usual):
            return NAN
        width = self.usual_spread + DAILY_SLACK * self.scale + self.grain + TINY
        return self.course.blend_daily((self.value - self.usual) * (self.scale + self.grain) / width)

    def _wait_for_calm(self) -> None:
        self.astray_readings += 1.0 if self.is_astray else 0.0
        self.calm = self.calm + 1 if self.level < CALM_LEVEL or self._is_heading_back() else 0.0
        blocks = CALM_BLOCKS if self.level <= 0 else UNEASY_BLOCKS
        spell = max(CALM_READINGS, blocks / block_share(self.readings, self.course.usual_gap))
        if self.calm >= spell * (1.0 + self.wariness):
            if self._was_glitch():
                self.abandon()
            else:
                self._recover()

    def _was_glitch(self) -> bool:
        """Brief and absurd. However often it comes it is no routine, for learning it would blind us."""
        is_absurd = self.bands.overshoot(VALUE) > ABSURD * self._width()
        return is_absurd and self.astray_readings <= BRIEF

    def _recover(self) -> None:
        if self.level >= CALM_LEVEL:
            self.course.catch_up()
        before = self._width()
        self.bands.recover()
        if self._width() > 2 * before:  # a new routine will widen the scale, and departures with it
            self.bands.cover(DRIFT, -0.5 * self._width(), 0.5 * self._width())
        self.wariness += WARINESS / (1.0 + self.wariness)
        self._release()

    def _width(self) -> float:
        return self.bands.high(VALUE) - self.bands.low(VALUE) + self.grain

    def _is_heading_back(self) -> bool:
        """Whether only slow views are still out, for what they remember of the fault."""
        bands = self.bands
        trend = self.course.fast - self.course.slow
        is_clear = bands.level(TREND, trend) > 0 or bands.level(SLOW, self.course.slow) < CALM_LEVEL
        if not is_clear or trend * (self.course.slow - bands.centre[VALUE]) > 0:
            return False
        for view in range(VIEW_COUNT):
            value = self.course.fast if view == SLOW else bands.now[view]
            if view != TREND and view != DRIFT and bands.level(view, value) >= CALM_LEVEL:
                return False
        return True

    def _release(self) -> None:
        self.held = False
        self.level = 0.0
        self.waiting_scale = self.scale
        self.progress = self.block_readings = self.block_noise = self.block_scale = 0.0
        self.fit_margins()

    def _learn(self) -> bool:
        share = 1.0 / min(self.readings, LONGEST_MEMORY)
        gap = self.value - self.mean
        self.mean += share * gap
        self.variance = (1.0 - share) * (self.variance + share * gap * gap)
        self.block_readings += 1
        self.block_noise += self.course.step
        self.block_scale += fabs(self.value - (self.bands.centre[VALUE] if self.scale else self.mean))
        self.progress += block_share(self.readings, self.course.gap)
        if self.progress < 0.9999:
            return False
        self._end_block()
        return True

    def _end_block(self) -> None:
        self.bands.end_block(not self.is_warm())
        share = max(1.0 / self.bands.blocks[VALUE], SCALE_MEMORY)
        self.noise += share * (self.block_noise / self.block_readings - self.noise)
        latest = self.block_scale / self.block_readings
        self.scale += share * ((self.waiting_scale if self.is_warm() else latest) - self.scale)
        self.waiting_scale = latest
        self.progress = self.block_readings = self.block_noise = self.block_scale = 0.0
        self.settling = max(0.0, self.settling - 1)
        self.wariness *= 1.0 - WARINESS_FADE
        self.stillness.fade()
        self.fit_margins()
