"""Takes what an incident saw as normal, because somebody said so."""

from math import nan

from edgeclust.constants import LARGEST
from edgeclust.detect.judge import Judge
from edgeclust.detect.views import VALUE
from edgeclust.records.events import Incident


def accept_anomaly(judge: Judge, incident: Incident, is_open: bool) -> None:
    """The incident's trace tells what it saw."""
    blamed = {one.name: one.value for one in incident.opened.features}
    columns = incident.trace.values
    for feature in judge.features:
        seen = [value for value in columns.get(feature.name, ()) if value is not None]
        seen += [blamed[feature.name]] if feature.name in blamed else []
        seen = [value for value in seen if abs(value) <= LARGEST]
        strays = any(feature.bands.level(VALUE, value) >= 1 for value in seen)
        if is_open and feature.held:
            feature.abandon()
            seen, strays = [*seen, feature.course.last], True
        if seen and (strays or feature.name in blamed):
            feature.cover(min(seen), max(seen))
    if judge.states is not None:
        for row in range(len(incident.trace.times)):
            values = [columns[one.name][row] if one.name in columns else None for one in judge.features]
            judge.states.teach([nan if value is None else value for value in values])


def accept_stillness(judge: Judge) -> None:
    judge.stillness.accept()
    for feature in judge.features:
        feature.stillness.accept()
