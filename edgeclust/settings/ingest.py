"""Settings of how messages become readings."""

from edgeclust.settings.section import Section


class IngestSettings(Section, frozen=True):
    """How messages become readings."""
