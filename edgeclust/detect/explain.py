"""Which features are to blame, and what was expected of them."""

from math import isnan

from edgeclust.detect import wording
from edgeclust.detect.feature import Feature
from edgeclust.detect.judge import Judge
from edgeclust.detect.views import DAILY, DRIFT, JUMP, NOISE, RELATION, SLOW, TREND, VALUE
from edgeclust.records.events import Blame

MOST_BLAMED = 5
MODE_WIDTH = 2.5  # deviations to each side
# When several views are out, the plainest one is told.
PLAINEST_FIRST = (VALUE, RELATION, DAILY, JUMP, NOISE, SLOW, TREND, DRIFT)

Explanation = tuple[str, tuple[Blame, ...]]


def unusual(judge: Judge, level: float) -> Explanation:
    """For the features that are at least so far out in the reading just assessed."""
    if judge.states is not None:
        judge.states.locate(judge.features)  # again, since learning may have renumbered the nodes
    out = [one for one in judge.features if not isnan(one.value) and one.level >= level]
    out.sort(key=lambda one: (_level(one, VALUE) < level, -one.level))
    told = [_tell(judge, feature, level) for feature in out[:MOST_BLAMED]]
    blames = tuple([blamed for _, blamed in told])
    return told[0][0] + wording.others([feature.name for feature in out[1:]]), blames


def stuck(judge: Judge, time: float) -> Explanation:
    still = [feature for feature in judge.features if feature.stillness.stuck]
    blames = [
        wording.blame(one.name, one.course.last, one.bands.low(VALUE), one.bands.high(VALUE))
        for one in still[:MOST_BLAMED]
    ]
    first = still[0].stillness
    message = wording.stuck(blames[0], int(first.run), time - first.moved_at)
    return message + wording.others([feature.name for feature in still[1:]]), tuple(blames)


def _level(feature: Feature, view: int) -> float:
    return feature.bands.level(view, feature.bands.now[view])


def _tell(judge: Judge, feature: Feature, level: float) -> tuple[str, Blame]:
    view = next((view for view in PLAINEST_FIRST if _level(feature, view) >= level), VALUE)
    name, value, bands = feature.name, feature.value, feature.bands
    now, low, high = bands.now[view], bands.low(view), bands.high(view)
    if view in (VALUE, RELATION):
        fallback = (low, high) if view == VALUE else (value - now + low, value - now + high)
        blamed = wording.blame(name, value, *(_in_nearest_mode(judge, feature) or fallback))
        company = _company(judge, feature) if view == RELATION else None
        return wording.unusual(blamed, company), blamed
    if view == DAILY:
        reach = feature.usual_spread + feature.noise
        blamed = wording.blame(name, value, feature.usual - reach, feature.usual + reach)
        return wording.untimely(blamed), blamed
    if view == SLOW:
        blamed = wording.blame(name, now, low, high, rounded=True)
        return wording.shifted(blamed), blamed
    if view == JUMP:
        before = value - now
        blamed = wording.blame(name, value, before + low, before + high)
        return wording.jumped(blamed, before, high if now > 0 else -low), blamed
    if view == NOISE:
        blamed = wording.blame(name, value, feature.course.fast - high, feature.course.fast + high)
        return wording.noisy(name, now, feature.noise), blamed
    before = feature.course.slow if view == TREND else feature.course.slow - now
    blamed = wording.blame(name, value, before + low, before + high)
    return wording.drifting(blamed, before), blamed


def _in_nearest_mode(judge: Judge, feature: Feature) -> tuple[float, float] | None:
    """The range of the mode that the other features point to, or of its node, if the value is outside."""
    low, high = feature.bands.low(VALUE), feature.bands.high(VALUE)
    if judge.states is None or (node := judge.states.model.nearest) < 0:
        return None
    if len(judge.features) == 1 and not low <= feature.value <= high:
        return None
    model, column = judge.states.model, judge.features.index(feature)
    modes = [mode for mode in model.clusters() if mode.id == model.nodes.cluster(node)]
    ranges = [(mode.center[column], mode.spread[column]) for mode in modes]
    ranges.append((model.nodes.centre(node, column), model.nodes.spread(node, column)))
    for centre, spread in ranges:
        start, end = max(low, centre - MODE_WIDTH * spread), min(high, centre + MODE_WIDTH * spread)
        if start <= end and not start <= feature.value <= end:
            return start, end
    return None


def _company(judge: Judge, feature: Feature) -> tuple[str, float] | None:
    """The other feature that does most to single out the present state."""
    others = [one for one in judge.features if one is not feature and one.scale > 0 and not isnan(one.value)]
    telling = max(others, key=lambda one: one.scale / (one.noise + one.grain), default=None)
    return (telling.name, telling.value) if telling else None
