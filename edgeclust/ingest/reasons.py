"""Why a message gave no reading. The set is closed, so that counting by reason is bounded."""

OWN = "our own or the broker's"
NOT_A_MEASUREMENT = "not a measurement"
EXCLUDED = "excluded by a rule"
RETAINED = "retained"
DUPLICATE = "duplicate"
EMPTY = "empty"
UNREADABLE = "unreadable"
NO_VALUES = "no values"
FIRST_COUNT = "counter without a rate yet"
NO_BIRTH = "Sparkplug birth not seen"
TOO_LARGE = "too large"
TOO_DEEP = "nested too deeply"
TOO_MANY_FEATURES = "too many features"
BAD_NAME = "name too long or not text"
INTERNAL_ERROR = "internal error"


class Skip(Exception):
    """Ends the reading of a message, with one of the reasons above."""
