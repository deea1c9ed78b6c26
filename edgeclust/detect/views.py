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


VALUE, JUMP, DRIFT, SLOW, TREND, NOISE, RELATION, DAILY = range(8)

VIEWS = (
    # VALUE: the reading itself.
    View(span=0.073, noise=0.75, roam=0.3, wander=3.5, early=12.0, grains=2.5),
    # JUMP: its change from the one before.
    View(span=0.25, noise=2.4, roam=0.07, wander=1.2, early=0.3, grains=2.5),
    # DRIFT: how it keeps to one side of its slow mean.
    View(span=0.2, noise=0.45, roam=0.069, wander=0.6, early=12.0, grains=1.0),
    # SLOW: its mean over a few dozen readings.
    View(span=0.14, noise=0.2, roam=0.21, wander=5.7, early=22.0, grains=1.0),
    # TREND: its mean over a few, less that.
    View(span=0.14, noise=0.35, roam=0.36, wander=0.58, early=8.0, grains=1.0),
    # NOISE: the mean size of its changes.
    View(span=0.37, noise=0.4, roam=0.049, wander=0.42, early=0.3, grains=1.0),
    # RELATION: how far it is from the nearest joint state.
    View(span=0.5, noise=0.8, roam=0.6, wander=6.2, early=30.0, grains=1.0),
    # DAILY: how far it is from its usual at this hour.
    View(span=0.25, noise=0.55, roam=0.8, wander=6.0, early=20.0, grains=1.0),
)
