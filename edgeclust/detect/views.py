"""The ways of looking at a feature, and the make-up of each one's margin."""


class View:
    """A margin has two parts.

    Any feature gets a share of the record's distance from the centre (`span`), and so many typical steps
    between readings (`noise`). One that wanders, as the weather does, breaks records by nature. It also
    gets `roam` of that distance, and so many times the wander of its own mean (`wander`), with more
    until a day has shown how far that goes (`early`).
    """

    def __init__(
        self, span: float, noise: float, roam: float, wander: float, early: float, grains: float
    ) -> None:
        self.span = span
        self.noise = noise
        self.roam = roam
        self.wander = wander
        self.early = early
        self.grains = grains  # the least margin, in steps of the last digit


VALUE, JUMP, FAST, SLOW, TREND, NOISE, RELATION, DAILY = range(8)

VIEWS = (
    View(span=0.08, noise=0.8, roam=0.25, wander=6.0, early=20.0, grains=2.5),  # the reading itself
    View(
        span=0.25, noise=2.4, roam=0.05, wander=1.4, early=4.0, grains=2.5
    ),  # its change from the one before
    View(span=0.15, noise=0.9, roam=0.2, wander=4.0, early=20.0, grains=1.0),  # its mean over a few readings
    View(span=0.1, noise=0.45, roam=0.3, wander=4.0, early=20.0, grains=1.0),  # and over a few dozen
    View(span=0.25, noise=0.7, roam=0.15, wander=1.3, early=8.0, grains=1.0),  # the fast mean less the slow
    View(span=0.4, noise=0.7, roam=0.05, wander=0.4, early=1.5, grains=1.0),  # the mean size of its changes
    View(
        span=0.5, noise=0.8, roam=0.6, wander=9.0, early=30.0, grains=1.0
    ),  # how far from the nearest joint state
    View(
        span=0.25, noise=0.55, roam=0.8, wander=6.0, early=20.0, grains=1.0
    ),  # how far from its usual at this hour
)
